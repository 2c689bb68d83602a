// The hardware's own atomic addition on AMD's Instinct GPUs.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#define SUMFACT_HAS_AMD_ATOMIC_ADD

namespace sumfact::detail {

/// Adds to a scalar in global memory with one instruction.
///
/// For gfx90a, compilers make a compare-and-swap loop of an ordinary atomic addition, because there
/// the instruction does not work on fine-grained memory. All that Kokkos allocates is
/// coarse-grained. docs/operators.md says what other memory needs.
template <class Scalar>
__device__ inline __attribute__((always_inline)) void add_in_hardware(Scalar* target,
                                                                      Scalar value) {
  auto* const global = (__attribute__((address_space(1))) Scalar*)target;
  if constexpr (sizeof(Scalar) == sizeof(double)) {
    __builtin_amdgcn_global_atomic_fadd_f64(global, value);
  } else {
    __builtin_amdgcn_global_atomic_fadd_f32(global, value);
  }
}

}  // namespace sumfact::detail

#endif
