#pragma once

#include <vector>

#include <sumfact/detail/basis/dense_tables.hpp>
#include <sumfact/detail/basis/upload.hpp>

#include "host_copy.hpp"

namespace sumfact::detail {

/// Owns the tables of a basis on its device.
template <class Scalar, class Exec>
class DeviceStore {
 public:
  using View = Kokkos::View<Scalar*, typename Exec::memory_space>;

  /// Copies tables to the device of `exec`, where they are ready for any instance once it returns.
  /// It must not be called after the basis is made, since the stream may be gone by then.
  Upload<Scalar> uploader(const Exec& exec) {
    return [this, &exec](const std::vector<Scalar>& values) {
      views_.push_back(to_device(exec, "sumfact::tables", values));
      return views_.back().data();
    };
  }

  /// The same for tables that are too large to be copied whole.
  UploadInParts<Scalar> uploader_in_parts(const Exec& exec) {
    return [this, &exec](std::size_t size, const FillPart<Scalar>& fill) {
      constexpr std::size_t part_size = std::size_t{1} << 16;
      const View& table = views_.emplace_back(allocate<Scalar>(exec, "sumfact::tables", size));
      std::vector<Scalar> part;
      for (std::size_t first = 0; first < size; first += part_size) {
        part.resize(smaller(part_size, size - first));
        fill(first, part);
        Kokkos::deep_copy(
            exec, Borrowed<Scalar, typename Exec::memory_space>(table.data() + first, part.size()),
            Borrowed<const Scalar>(part.data(), part.size()));
        fence(exec, "sumfact::upload");
      }
      return table.data();
    };
  }

  const View& first_upload() const { return views_.front(); }

 private:
  std::vector<View> views_;
};

}  // namespace sumfact::detail
