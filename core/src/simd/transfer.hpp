// Between users' arrays and tiles.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>

#include "simd/pack.hpp"

namespace sumfact::detail::simd {

/// The entries of one direction, for each pack of items.
struct Move {
  int direction;
  int length;
  int tile;
  int offset;  ///< In the tile.
  int pitch;   ///< From one pack of items to the next.
};

/// Lanes past the last item become zero.
template <class Scalar>
void gather(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles);

template <class Scalar>
void scatter(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles);

}  // namespace sumfact::detail::simd
