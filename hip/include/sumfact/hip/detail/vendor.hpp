// The few pieces of device code that differ between HIP and CUDA. The tests' emulator replaces them
// all by naming a header of its own in SUMFACT_VENDOR_HEADER.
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

/// The type of a `__shared__` array. (LDS, the local data share, is AMD's name for shared memory.)
/// It is an alias so that the emulator can substitute a type of its own.
template <class Scalar, int Size>
using Lds = Scalar[Size];

#if !defined(__HIPCC_RTC__) && !defined(__CUDACC_RTC__)
/// The address by which the runtime identifies a kernel that was compiled with the library.
template <class... Arguments>
const void* address_of(void (*kernel)(Arguments...)) {
  return reinterpret_cast<const void*>(kernel);
}
#endif

/// A non-temporal store: it hints that the cache need not keep the cache line that it writes.
template <class Scalar>
__device__ __forceinline__ void store_streaming(Scalar* target, Scalar value) {
#if defined(__HIP__)
  __builtin_nontemporal_store(value, target);
#else
  __stcs(target, value);
#endif
}

/// AMD's FP64 matrix instruction. A wave of 64 lanes together computes d += a b, for a 16 x 4
/// matrix a and a 4 x 16 matrix b. Lane L passes a[L % 16][L / 16] and b[L / 16][L % 16], and its
/// `d[r]` is entry [4 r + L / 16][L % 16] of the result. On a GPU without the instruction, this
/// traps.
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
