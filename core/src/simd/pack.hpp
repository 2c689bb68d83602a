// The value type of the host kernels: one scalar for each of several items or points.
#pragma once

#include <cstring>
#include <utility>

#include <sumfact/detail/kernels/device.hpp>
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

/// A worker's room for some packs of items. A pack in a tile holds one entry of several items.
template <class Scalar>
struct Tiles {
  Pack<Scalar>* data;
  int packs;  ///< Of items.

  /// A tile is named by where it would start if there were one pack of items.
  Pack<Scalar>* operator[](int tile) const { return data + tile * packs; }
};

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
  constexpr int in_b = sizeof...(Lane);
  const Vector low =
      __builtin_shufflevector(a, b, ((Lane & Run) != 0 ? Lane - Run + in_b : Lane)...);
  b = __builtin_shufflevector(a, b, ((Lane & Run) != 0 ? Lane + in_b : Lane + Run)...);
  a = low;
}

/// Of each square of `Side` in a square of `Width`, in log2(Side) shuffles for each row.
template <int Width, int Side = Width, class Vector>
SUMFACT_INLINE void transpose(Vector* rows) {
  if constexpr (Side > 1) {
    constexpr int run = Side / 2;
    SUMFACT_UNROLL
    for (int r = 0; r < Width; ++r) {
      if ((r & run) == 0) {
        swap_runs<run>(rows[r], rows[r + run], std::make_integer_sequence<int, Width>());
      }
    }
    transpose<Width, run>(rows);
  }
}

template <class Half, int... Lane>
SUMFACT_INLINE auto join(Half low, Half high, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(low, high, Lane...);
}

/// The columns of a square whose rows are `pitch` apart. A shuffle across the halves of a vector is
/// slow, so the loads put each quarter in its place.
template <int Side, class Scalar>
SUMFACT_INLINE void load_columns(const Scalar* from, Index pitch, Pack<Scalar, Side>* columns) {
  constexpr int half = Side / 2;
  SUMFACT_UNROLL
  for (int r = 0; r < Side; ++r) {
    if constexpr (sizeof(columns[r]) > 16) {
      const Scalar* const upper = from + r % half * pitch + r / half * half;
      columns[r] = join(load<half>(upper), load<half>(upper + half * pitch),
                        std::make_integer_sequence<int, Side>());
    } else {
      columns[r] = load<Side>(from + r * pitch);
    }
  }
  transpose<Side, (sizeof(columns[0]) > 16 ? half : Side)>(columns);
}

}  // namespace sumfact::detail::simd
