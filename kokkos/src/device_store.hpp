#pragma once

#include <vector>

#include "host_copy.hpp"

namespace sumfact::detail {

/// Copies tables to an instance's device and owns them there. They are ready for any instance
/// when the call returns. It keeps no hold on `exec`, whose stream may be destroyed before the
/// basis, so it must not be called once the basis is made.
template <class Scalar, class Exec>
class DeviceStore {
 public:
  explicit DeviceStore(const Exec& exec) : exec_(&exec) {}

  const Scalar* operator()(const std::vector<Scalar>& values) {
    views_.push_back(to_device(*exec_, "sumfact::tables", values));
    return views_.back().data();
  }

 private:
  const Exec* exec_;
  std::vector<Kokkos::View<Scalar*, typename Exec::memory_space>> views_;
};

}  // namespace sumfact::detail
