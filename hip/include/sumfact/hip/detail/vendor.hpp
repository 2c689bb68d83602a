// The few words of device code that differ between HIP and CUDA. The tests' emulator supplies its
// own by naming a header in SUMFACT_VENDOR_HEADER.
#pragma once

#if defined(SUMFACT_VENDOR_HEADER)
#include SUMFACT_VENDOR_HEADER
#else

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

// Lets a kernel take the address of an argument without copying it to local memory.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define SUMFACT_GRID_CONSTANT __grid_constant__
#else
#define SUMFACT_GRID_CONSTANT
#endif

namespace sumfact::hip::detail {

/// The type of a `__shared__` array.
template <class Scalar, int Size>
using Lds = Scalar[Size];

#if !defined(__HIPCC_RTC__) && !defined(__CUDACC_RTC__)
/// What the runtime knows a kernel by.
template <class... Arguments>
const void* address_of(void (*kernel)(Arguments...)) {
  return reinterpret_cast<const void*>(kernel);
}
#endif

/// A store that does not keep its line in the cache.
template <class Scalar>
__device__ __forceinline__ void store_streaming(Scalar* target, Scalar value) {
#if defined(__HIP__)
  __builtin_nontemporal_store(value, target);
#else
  __stcs(target, value);
#endif
}

/// d += a b over a wave of 64, for a 16 x 4 matrix a and a 4 x 16 matrix b. Lane L holds
/// a[L % 16][L / 16], b[L / 16][L % 16], and d[4 r + L / 16][L % 16] in slot r.
__device__ __forceinline__ void mfma_16x16x4([[maybe_unused]] double a, [[maybe_unused]] double b,
                                             [[maybe_unused]] double (&d)[4]) {
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
  using Four = double __attribute__((ext_vector_type(4)));
  const Four sum =
      __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, Four{d[0], d[1], d[2], d[3]}, 0, 0, 0);
  for (int r = 0; r < 4; ++r) {
    d[r] = sum[r];
  }
#elif defined(__HIP__)
  __builtin_trap();
#else
  __trap();
#endif
}

}  // namespace sumfact::hip::detail

#endif
