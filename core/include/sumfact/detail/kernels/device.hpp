// What code needs in order to compile for hosts and GPUs alike. Headers that kernels include use no
// standard header, because the run-time compilers have none.
#pragma once

#if defined(__CUDACC__)
#define SUMFACT_INLINE __host__ __device__ __forceinline__
#elif defined(__HIP__)
#define SUMFACT_INLINE __host__ __device__ inline __attribute__((always_inline))
#elif defined(__OPTIMIZE__)
#define SUMFACT_INLINE inline __attribute__((always_inline))
#else
#define SUMFACT_INLINE inline
#endif

// An array stays in registers only if every loop over it is unrolled. The host kernels ask for that
// with SUMFACT_UNROLL_ON_HOST. Elsewhere a host only stands in for a GPU, and builds faster
// without.
#define SUMFACT_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SUMFACT_UNROLL SUMFACT_PRAGMA(unroll)
#define SUMFACT_UNROLL_BY(count) SUMFACT_PRAGMA(unroll count)
#elif defined(SUMFACT_UNROLL_ON_HOST)
#define SUMFACT_UNROLL SUMFACT_PRAGMA(GCC unroll 32)
#define SUMFACT_UNROLL_BY(count)
#else
#define SUMFACT_UNROLL
#define SUMFACT_UNROLL_BY(count)
#endif

// For RDNA, the compiler moves so many loads ahead that it runs out of registers and reserves
// scratch memory. Nothing is moved across this.
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__GFX9__)
#define SUMFACT_LIMIT_LOOKAHEAD() __builtin_amdgcn_sched_barrier(0)
#else
#define SUMFACT_LIMIT_LOOKAHEAD()
#endif

namespace sumfact::detail {

/// An offset into, or a count of, users' data.
using Index = long long;

/// The blocks of one launch. AMD counts a grid's threads in 32 bits, and a block has up to 1024.
inline constexpr Index max_grid_blocks = (Index{1} << 22) - 1;

/// The bytes of a kernel's arguments, which CUDA and HIP both limit to 4 KB.
inline constexpr int max_argument_bytes = 4096;

/// What is left of them for a functor, once Kokkos has added its own launch parameters.
inline constexpr int max_functor_bytes = max_argument_bytes - 256;

/// The bytes that the banks of shared memory serve in one cycle, on all GPUs but gfx950.
inline constexpr int usual_bank_bytes = 128;

template <class Enum>
SUMFACT_INLINE constexpr int index_of(Enum value) {
  return static_cast<int>(value);
}

template <class T>
SUMFACT_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SUMFACT_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
SUMFACT_INLINE constexpr T divide_up(T count, T divisor) {
  return (count + divisor - 1) / divisor;
}

template <class T>
SUMFACT_INLINE constexpr T round_up(T count, T multiple) {
  return divide_up(count, multiple) * multiple;
}

SUMFACT_INLINE constexpr int power(int base, int exponent) {
  int product = 1;
  for (int k = 0; k < exponent; ++k) {
    product *= base;
  }
  return product;
}

/// Division of non-negative numbers. By a constant, it takes half the instructions of the signed.
SUMFACT_INLINE constexpr int quotient(int count, int divisor) {
  return static_cast<int>(static_cast<unsigned>(count) / static_cast<unsigned>(divisor));
}

SUMFACT_INLINE constexpr int modulo(int count, int divisor) {
  return static_cast<int>(static_cast<unsigned>(count) % static_cast<unsigned>(divisor));
}

}  // namespace sumfact::detail
