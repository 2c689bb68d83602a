// Between vectors on the host and the memory of an instance. Both ways fence the instance.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class T, class Space = Kokkos::HostSpace>
using Borrowed = Kokkos::View<T*, Space, Kokkos::MemoryUnmanaged>;

template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> to_device(const Exec& exec, const std::string& label,
                                                        const std::vector<T>& values) {
  const auto view = allocate<T>(exec, label, values.size());
  Kokkos::deep_copy(exec, view, Borrowed<const T>(values.data(), values.size()));
  fence(exec, "sumfact::upload");
  return view;
}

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

template <class Exec, class T>
std::vector<T> to_host(const Exec& exec, const T* data, Index size) {
  return to_host(exec, Borrowed<const T, typename Exec::memory_space>(data, size));
}

}  // namespace sumfact::detail
