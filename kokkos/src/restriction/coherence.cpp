#include "restriction/coherence.hpp"

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

bool loses_additions([[maybe_unused]] bool on_gpu, [[maybe_unused]] const void* data,
                     [[maybe_unused]] std::size_t bytes) {
#if defined(KOKKOS_ENABLE_HIP)
  static const bool is_affected =
      architecture_of(SUMFACT_DEVICE_SPACE().hip_device_prop().gcnArchName).needs_coarse_memory;
  if (!on_gpu || !is_affected || bytes == 0) {
    return false;
  }
  // Plain device memory is coarse-grained, and this is the cheaper of the two queries.
  hipPointerAttribute_t kind{};
  if (hipPointerGetAttributes(&kind, data) == hipSuccess && kind.hostPointer == nullptr &&
      kind.devicePointer != nullptr && kind.isManaged == 0 &&
      (kind.allocationFlags & hipDeviceMallocFinegrained) == 0) {
    return false;
  }
  hipMemRangeCoherencyMode mode = hipMemRangeCoherencyModeIndeterminate;
  const hipError_t status =
      hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, data, bytes);
  static_cast<void>(hipGetLastError());  // Kokkos must not find the error of a query later.
  return status != hipSuccess || mode != hipMemRangeCoherencyModeCoarseGrain;
#else
  return false;
#endif
}

}  // namespace sumfact::detail
