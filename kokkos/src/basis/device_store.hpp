#pragma once

#include <vector>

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

  const View& first_upload() const { return views_.front(); }

 private:
  std::vector<View> views_;
};

}  // namespace sumfact::detail
