// The macros, limits and integer helpers that let one source compile for hosts and GPUs alike.
// Headers that are compiled at run time can use no standard header, because hiprtc and NVRTC have
// none. That is why this file has its own `smaller` and `larger`.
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

// A local array stays in registers only if every loop over it is unrolled, so GPU code always
// unrolls. The SIMD kernels ask for the same on a host by defining SUMFACT_UNROLL_ON_HOST, and get
// it for loops as long as `max_axis_size`. In any other host code the host only stands in for a
// GPU, and the build is faster without unrolling.
#define SUMFACT_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define SUMFACT_UNROLL SUMFACT_PRAGMA(unroll)
#define SUMFACT_UNROLL_BY(count) SUMFACT_PRAGMA(unroll count)
#elif defined(SUMFACT_UNROLL_ON_HOST)
#define SUMFACT_UNROLL SUMFACT_PRAGMA(GCC unroll 32)
#define SUMFACT_UNROLL_BY(count)
#else
#define SUMFACT_UNROLL
#define SUMFACT_UNROLL_BY(count)
#endif

// Before a loop whose iterations write to memory of their own. GCC would otherwise not vectorize
// one that writes many rows of an array.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define SUMFACT_INDEPENDENT_ITERATIONS SUMFACT_PRAGMA(GCC ivdep)
#else
#define SUMFACT_INDEPENDENT_ITERATIONS
#endif

// Before a template that hosts and GPUs each call with functions of their own. Without it, nvcc
// warns of the host's functions, although no GPU would run them.
#if defined(__CUDACC__)
#define SUMFACT_CALLS_EITHER_SIDE SUMFACT_PRAGMA(nv_exec_check_disable)
#else
#define SUMFACT_CALLS_EITHER_SIDE
#endif

// AMD's compiler moves no instruction across this.
#if defined(__HIP_DEVICE_COMPILE__)
#define SUMFACT_SCHEDULING_BARRIER() __builtin_amdgcn_sched_barrier(0)
#else
#define SUMFACT_SCHEDULING_BARRIER()
#endif

// On AMD's RDNA GPUs, the compiler moves so many loads ahead of their use that it runs out of
// registers and spills to memory.
#if defined(__GFX9__)
#define SUMFACT_LIMIT_LOOKAHEAD()
#else
#define SUMFACT_LIMIT_LOOKAHEAD() SUMFACT_SCHEDULING_BARRIER()
#endif

namespace sumfact::detail {

/// The type of offsets into, and counts of, users' data, which can exceed 32 bits.
using Index = long long;

/// The most blocks that one launch may have. AMD counts the threads of a grid in 32 bits, and a
/// block has up to 2^10 of them.
inline constexpr Index max_grid_blocks = (Index{1} << 22) - 1;

/// The most bytes that a kernel's arguments may take. CUDA and HIP both limit them to 4 KB.
inline constexpr int max_argument_bytes = 4096;

/// The most bytes that a functor may take, which leaves 256 for Kokkos's own launch parameters.
inline constexpr int max_functor_bytes = max_argument_bytes - 256;

/// The shared memory that CUDA gives a block without a special request, and the most that can be
/// static there.
inline constexpr int usual_shared_bytes = 48 * 1024;

/// The value of an enumerator, for use as an array index.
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

/// Divides non-negative numbers. Unsigned division by a constant takes half the instructions of
/// signed division.
SUMFACT_INLINE constexpr int quotient(int count, int divisor) {
  return static_cast<int>(static_cast<unsigned>(count) / static_cast<unsigned>(divisor));
}

/// The remainder that goes with `quotient`.
SUMFACT_INLINE constexpr int modulo(int count, int divisor) {
  return static_cast<int>(static_cast<unsigned>(count) % static_cast<unsigned>(divisor));
}

}  // namespace sumfact::detail
