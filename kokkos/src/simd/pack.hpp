// The value type of the host kernels: one scalar for each of several items or points.
#pragma once

#include <cstring>
#include <utility>

#include <sumfact/detail/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail::simd {

/// The widest vectors of the compiler's target. SSE2 and NEON have 16 bytes.
inline constexpr int vector_bytes =
#if defined(__AVX512F__)
    64;
#elif defined(__AVX__)
    32;
#else
    16;
#endif

template <class Scalar>
inline constexpr int lanes = vector_bytes / sizeof(Scalar);

template <class Scalar, int Width>
struct VectorOf {
  using Type [[gnu::vector_size(Width * sizeof(Scalar))]] = Scalar;
};

/// The compiler's own vector, with its arithmetic. Kokkos's is scalar in GPU builds and in
/// distributions' packages.
template <class Scalar, int Width = lanes<Scalar>>
using Pack = typename VectorOf<Scalar, Width>::Type;

/// From any address.
template <int Width, class Scalar>
SUMFACT_INLINE Pack<Scalar, Width> load(const Scalar* from) {
  Pack<Scalar, Width> pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
}

template <Update update, int Width, class Scalar>
SUMFACT_INLINE void store(Pack<Scalar, Width> pack, Scalar* to) {
  if constexpr (update == Update::add) {
    pack += load<Width>(to);
  }
  std::memcpy(to, &pack, sizeof pack);
}

/// Swaps the odd runs of `Run` lanes in `a` with the even ones in `b`.
template <int Run, class Vector, int... Lane>
SUMFACT_INLINE void swap_runs(Vector& a, Vector& b, std::integer_sequence<int, Lane...> /*lanes*/) {
  const Vector low{((Lane & Run) != 0 ? b : a)[Lane & ~Run]...};
  b = Vector{((Lane & Run) != 0 ? b : a)[Lane | Run]...};
  a = low;
}

/// Of a square, in log2(Width) shuffles for each row.
template <int Width, int Run = 1, class Vector>
SUMFACT_INLINE void transpose(Vector* rows) {
  if constexpr (Run < Width) {
    SUMFACT_UNROLL
    for (int r = 0; r < Width; ++r) {
      if ((r & Run) == 0) {
        swap_runs<Run>(rows[r], rows[r + Run], std::make_integer_sequence<int, Width>());
      }
    }
    transpose<Width, 2 * Run>(rows);
  }
}

}  // namespace sumfact::detail::simd
