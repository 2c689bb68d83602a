// Moves a chunk between users' arrays and tiles, in which each item takes one lane of a pack.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>

#include "simd/pack.hpp"

namespace sumfact::detail::simd {

/// Says which entries a gather or a scatter moves for each item, and where they lie in a tile.
struct Move {
  int direction;  ///< The direction of a gradient in the user's array, or 0.
  int length;     ///< The number of entries, which start at the first of that direction.
  int tile;       ///< The tile, as Tiles identifies it.
  int offset;     ///< Where the entries of the first pack of items start in the tile, in packs.
  int pitch;      ///< The distance in the tile from one pack of items to the next, in packs.
};

/// Copies from the chunk's input into a tile. Lanes past the last item become zero.
template <class Scalar>
void gather(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles);

/// Writes or adds from a tile to the chunk's output, as the chunk's `update` says.
template <class Scalar>
void scatter(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles);

}  // namespace sumfact::detail::simd
