// Copies between std::vectors on the host and the memory of an execution space. Each copy fences
// the instance, so that the vector can be read or destroyed at once.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/spaces.hpp>

#include "labels.hpp"

namespace sumfact::detail {

/// A View of memory that something else owns.
template <class T, class Space = Kokkos::HostSpace>
using Borrowed = Kokkos::View<T*, Space, Kokkos::MemoryUnmanaged>;

/// As `allocate`, for an array that is about to be written whole. A host would spend longer on the
/// faults of its many small pages than on filling them, so Linux is asked for huge ones.
template <class T, class Exec>
Kokkos::View<T*, typename Exec::memory_space> allocate_large(const Exec& exec,
                                                             const std::string& label,
                                                             std::size_t size) {
  const auto view = allocate<T>(exec, label, size);
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* first = view.data();
  std::size_t bytes = size * sizeof(T);
  if (is_host<Exec> && std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
  return view;
}

/// Allocates a View in the memory of `exec`, and copies `values` into it.
template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> to_device(const Exec& exec, const std::string& label,
                                                        const std::vector<T>& values) {
  const auto view = allocate<T>(exec, label, values.size());
  Kokkos::deep_copy(exec, view, Borrowed<const T>(values.data(), values.size()));
  fence(exec, "sumfact::upload");
  return view;
}

/// Owns some tables in the memory of a space. Its copies share them.
template <class Exec>
class Uploads {
 public:
  /// Returns where the values now lie, or null if there are none.
  template <class T>
  const T* add(const Exec& exec, const std::vector<T>& values) {
    if (values.empty()) {
      return nullptr;
    }
    const auto view = to_device(exec, "sumfact::tables", values);
    views_.push_back(std::make_shared<decltype(view)>(view));
    return view.data();
  }

 private:
  std::vector<std::shared_ptr<const void>> views_;
};

/// Copies a contiguous View of rank 1 to the host.
template <class Exec, class View>
std::vector<typename View::non_const_value_type> to_host(const Exec& exec, const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> values(view.size());
  if (!values.empty()) {
    Kokkos::deep_copy(exec, Borrowed<T>(values.data(), values.size()), view);
  }
  fence(exec, "sumfact::download");
  return values;
}

/// Copies `size` entries from the memory of `exec` to the host.
template <class Exec, class T>
std::vector<T> to_host(const Exec& exec, const T* data, Index size) {
  return to_host(exec, Borrowed<const T, typename Exec::memory_space>(data, size));
}

/// A user's array as the host reads it, which is copied unless it lies there.
template <class T>
class HostArray {
 public:
  /// Fences `exec` either way. `strides` are those that the array's `Argument::match` gave.
  template <class Exec>
  HostArray(const Exec& exec, const Array<const T>& array, bool on_host,
            const std::array<Index, max_rank>& strides)
      : copy_(to_host(exec, array.data, on_host ? 0 : span_of(array.layout))),
        data_(on_host ? array.data : copy_.data()),
        strides_(strides) {}

  HostArray(const HostArray&) = delete;
  HostArray& operator=(const HostArray&) = delete;
  ~HostArray() = default;

  T operator()(Index i, Index j, Index k = 0) const {
    return data_[i * strides_[0] + j * strides_[1] + k * strides_[2]];
  }

 private:
  std::vector<T> copy_;
  const T* data_;
  std::array<Index, max_rank> strides_;
};

/// A user's array as kernels read it, which is copied unless `exec` can reach it.
template <class T, class Exec>
class DeviceArray {
 public:
  /// The copy is queued on `exec`, which must be fenced before the user's array changes.
  DeviceArray(const Exec& exec, const Array<const T>& array, bool on_host) : data_(array.data) {
    if (on_host && !is_host<Exec>) {
      copy_ = allocate<T>(exec, "sumfact::upload", span_of(array.layout));
      Kokkos::deep_copy(exec, copy_, Borrowed<const T>(array.data, copy_.size()));
      data_ = copy_.data();
    }
  }

  /// It has the strides of the user's array.
  const T* data() const { return data_; }

 private:
  Kokkos::View<T*, typename Exec::memory_space> copy_;
  const T* data_;
};

template <class Scalar>
struct SetToZero {
  Scalar* first;

  KOKKOS_FUNCTION void operator()(Index k) const { first[k] = 0; }
};

/// On a host the calling thread does this at once, and on a GPU it is queued on `exec`. Only
/// NVIDIA's get Kokkos's memset, since for an MI300A that is a kernel with a thread for each byte.
template <class Scalar, class Exec>
void set_to_zero([[maybe_unused]] const Exec& exec, Scalar* first, Index count) {
  if constexpr (is_host<Exec>) {
    std::fill_n(first, count, Scalar{});
  } else if constexpr (is_nvidia<Exec>) {
    Kokkos::deep_copy(exec, Borrowed<Scalar, typename Exec::memory_space>(first, count), 0);
  } else {
    launch_range(exec, kernel_labels().clear, count, SetToZero<Scalar>{first});
  }
}

}  // namespace sumfact::detail
