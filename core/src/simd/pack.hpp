// Packs, the SIMD vectors that the host kernels compute with, and how they are loaded, stored and
// transposed. Each lane of a pack belongs to another item, or to another point.
#pragma once

#include <cstring>
#include <utility>

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail::simd {

/// The size of the widest vectors of the compiler's target. SSE2 and NEON have 16 bytes.
inline constexpr int vector_bytes =
#if defined(__AVX512F__)
    64;
#elif defined(__AVX__)
    32;
#else
    16;
#endif

/// The number of scalars in a pack.
template <class Scalar>
inline constexpr int lanes = vector_bytes / sizeof(Scalar);

template <class Scalar, int Width>
struct VectorOf {
  using Type [[gnu::vector_size(Width * sizeof(Scalar))]] = Scalar;
};

/// A pack is the compiler's own vector type, which comes with its arithmetic. Kokkos's SIMD type
/// would be scalar in GPU builds and in distributions' packages.
template <class Scalar, int Width = lanes<Scalar>>
using Pack = typename VectorOf<Scalar, Width>::Type;

/// A worker's scratch memory for the tiles of a chunk. A pack in a tile holds the same entry of
/// several items.
template <class Scalar>
struct Tiles {
  Pack<Scalar>* data;
  int packs;  ///< The number of packs of items in the chunk.

  /// The start of a tile. A tile is identified by the offset that it would have for a single pack
  /// of items, so that one program serves chunks of any size.
  Pack<Scalar>* operator[](int tile) const { return data + tile * packs; }
};

/// Loads a pack from an address that need not be aligned.
template <int Width, class Scalar>
SUMFACT_INLINE Pack<Scalar, Width> load(const Scalar* from) {
  Pack<Scalar, Width> pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
}

/// Writes or adds a pack to an address that need not be aligned.
template <Update update, int Width, class Scalar>
SUMFACT_INLINE void store(Pack<Scalar, Width> pack, Scalar* to) {
  if constexpr (update == Update::add) {
    pack += load<Width>(to);
  }
  std::memcpy(to, &pack, sizeof pack);
}

/// Views each vector as runs of `Run` lanes, and swaps the odd-numbered runs of `a` with the
/// even-numbered runs of `b`. This is one stage of a transpose.
template <int Run, class Vector, int... Lane>
SUMFACT_INLINE void swap_runs(Vector& a, Vector& b, std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int in_b = sizeof...(Lane);
  const Vector low =
      __builtin_shufflevector(a, b, ((Lane & Run) != 0 ? Lane - Run + in_b : Lane)...);
  b = __builtin_shufflevector(a, b, ((Lane & Run) != 0 ? Lane + in_b : Lane + Run)...);
  a = low;
}

/// Views `Width` vectors as the rows of a square matrix, and transposes each of its `Side` x `Side`
/// blocks in place. By default that is the whole matrix. It takes log2(Side) shuffles for each row.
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

/// Concatenates two vectors into one of twice the width.
template <class Half, int... Lane>
SUMFACT_INLINE auto join(Half low, Half high, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(low, high, Lane...);
}

/// Loads the transpose of a `Side` x `Side` matrix whose rows lie `pitch` apart in memory.
///
/// In a wide vector, a shuffle between the two halves is slow. So the rows are loaded in halves, in
/// an order that already swaps the two off-diagonal quarters of the matrix. What remains is to
/// transpose each quarter.
template <int Side, class Scalar>
SUMFACT_INLINE void load_columns(const Scalar* from, Index pitch, Pack<Scalar, Side>* columns) {
  constexpr std::size_t fast_shuffle_bytes = 16;  // Shuffles within 128 bits are the fast ones.
  constexpr int half = Side / 2;
  SUMFACT_UNROLL
  for (int r = 0; r < Side; ++r) {
    if constexpr (sizeof(columns[r]) > fast_shuffle_bytes) {
      const Scalar* const upper = from + r % half * pitch + r / half * half;
      columns[r] = join(load<half>(upper), load<half>(upper + half * pitch),
                        std::make_integer_sequence<int, Side>());
    } else {
      columns[r] = load<Side>(from + r * pitch);
    }
  }
  transpose<Side, (sizeof(columns[0]) > fast_shuffle_bytes ? half : Side)>(columns);
}

}  // namespace sumfact::detail::simd
