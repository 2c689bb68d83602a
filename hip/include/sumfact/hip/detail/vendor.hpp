// The few pieces of device code that differ between HIP and CUDA. The tests' emulator replaces them
// all by naming a header of its own in SUMFACT_VENDOR_HEADER.
#pragma once

#if defined(SUMFACT_VENDOR_HEADER)
#include SUMFACT_VENDOR_HEADER
#else

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

#include <sumfact/detail/kernels/device.hpp>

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

/// The LDS whose size the launch has named.
__device__ __forceinline__ void* dynamic_lds() {
  extern __shared__ double sumfact_dynamic_lds[];
  return sumfact_dynamic_lds;
}

#if !defined(__HIPCC_RTC__) && !defined(__CUDACC_RTC__)
/// The address by which the runtime identifies a kernel that was compiled with the library.
template <class... Arguments>
const void* address_of(void (*kernel)(Arguments...)) {
  return reinterpret_cast<const void*>(kernel);
}
#endif

/// Ends the kernel with an error.
__device__ __forceinline__ void trap() {
#if defined(__HIP__)
  __builtin_trap();
#else
  __trap();
#endif
}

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
#else
  trap();
#endif
}

/// NVIDIA's FP64 matrix instruction. A warp together computes d += a b, for an 8 x 4 matrix a and a
/// 4 x 8 matrix b. Lane L passes a[L / 4][L % 4] and b[L % 4][L / 4], and its `d[r]` is entry
/// [L / 4][2 (L % 4) + r] of the result. On a GPU without the instruction, this traps.
__device__ __forceinline__ void mma_8x8x4([[maybe_unused]] double a, [[maybe_unused]] double b,
                                          [[maybe_unused]] double (&d)[2]) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(d[0]), "+d"(d[1])
               : "d"(a), "d"(b));
#else
  trap();
#endif
}

/// The same for two matrices a, which from Hopper on is one instruction.
__device__ __forceinline__ void mma_16x8x4(const double (&a)[2], double b, double (&d)[2][2]) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, "
      "%2, %3};"
      : "+d"(d[0][0]), "+d"(d[0][1]), "+d"(d[1][0]), "+d"(d[1][1])
      : "d"(a[0]), "d"(a[1]), "d"(b));
#else
  mma_8x8x4(a[0], b, d[0]);
  mma_8x8x4(a[1], b, d[1]);
#endif
}

}  // namespace sumfact::hip::detail

#endif
