// The plan of the kernel in tile_sweep.hpp, which the host works out and passes as its argument.
//
// Each plane of signature.hpp has a tile, which holds it for all of a team's elements. The program
// is a list of contractions from tile to tile. Offsets count scalars of the team's scratch memory.
#pragma once

#include <sumfact/detail/kernels/any_line.hpp>

namespace sumfact::detail {

/// Numbers the entries of a tile, or its lines, by four nested indices.
struct TileWalk {
  static constexpr int levels = 4;

  struct Position {
    int offset;
    int outermost;  ///< The slowest index.
  };

  Divisor extents[levels - 1];  ///< Of all but the slowest index, from the fastest on.
  unsigned short strides[levels];

  SUMFACT_INLINE Position at(int number) const {
    Position found{0, number};
    repeat<levels - 1>([&](int k) {
      const Divisor::Result split = extents[k].divide(found.outermost);
      found = {found.offset + split.remainder * strides[k], split.quotient};
    });
    found.offset += found.outermost * strides[levels - 1];
    return found;
  }
};

/// One contraction of some components, which are the slowest index of `lines`.
template <class Scalar>
struct TileStep {
  AnyTable<Scalar> table;
  TileWalk lines;  ///< In the tiles that it reads.
  unsigned short count;
  unsigned short step;  ///< Between the entries of a line.
  unsigned short from;
  unsigned short to;

  /// The components may lie further apart in the tiles that it writes than in those that it reads.
  /// This is the difference of the two strides.
  short to_component;
  bool adds;
  bool waits;  ///< Whether a barrier must come before it.
};

/// Where a subfield is gathered to, or scattered from.
struct NodalTiles {
  TileWalk nodes;        ///< Its slowest index is the element.
  unsigned short count;  ///< The nodes of an element.
  unsigned short first;
  unsigned short component;  ///< The stride.
  unsigned short components;
};

/// All of a program but its two lists.
struct TileLayout {
  int items;         ///< The elements of a team.
  int points;        ///< Of an element.
  int pitch;         ///< From one plane's tile to the next.
  int scratch_size;  ///< In scalars.
  int forward_steps;
  int steps;
  TileWalk at_points;  ///< Its slowest index is the element.
};

/// The most nodes or points on an axis.
inline constexpr int longest_tile_line = 16;

/// The most steps that a kernel's arguments have room for.
inline constexpr int most_tile_steps = 36;

}  // namespace sumfact::detail
