#pragma once

#include <vector>

#include "spaces.hpp"

namespace sumfact::detail {

/// Copies tables to an instance's device and owns them there. They are ready for any instance
/// when the call returns. It keeps no hold on `exec`, whose stream may be destroyed before the
/// basis, so it must not be called once the basis is made.
template <class Scalar, class Exec>
class DeviceStore {
 public:
  explicit DeviceStore(const Exec& exec) : exec_(&exec) {}

  const Scalar* operator()(const std::vector<Scalar>& values) {
    using Source = Kokkos::View<const Scalar*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
    views_.push_back(allocate<Scalar>(*exec_, "sumfact::tables", values.size()));
    Kokkos::deep_copy(*exec_, views_.back(), Source(values.data(), values.size()));
    fence(*exec_, "sumfact::upload");
    return views_.back().data();
  }

 private:
  const Exec* exec_;
  std::vector<Kokkos::View<Scalar*, typename Exec::memory_space>> views_;
};

}  // namespace sumfact::detail
