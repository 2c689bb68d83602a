// How the kernel in column_sweep.hpp lays a team's elements out in scratch memory.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// (last axis, element, the other axes), with axis 0 fastest. So a plane holds one entry of every
/// column, and neighbouring columns are neighbours in it.
struct ColumnTile {
  int dim;
  int q;
  int row;                    ///< The stride of what follows axis 0.
  int plane;                  ///< The stride of the last axis.
  bool across_planes = true;  ///< Whether neighbouring lines along axis 0 differ in the last axis.

  struct Line {
    int item;    ///< Past the last, if a step has fewer lines than the team has threads.
    int offset;  ///< In the tile.
    int entry;   ///< Its first node or point, where the other axes hold only one or the other.
  };

  SUMFACT_INLINE constexpr int stride(int axis) const {
    return axis == dim - 1 ? plane : axis == 0 ? 1 : row;
  }

  /// A thread's line along an axis. Axes in the set `at_points` have q entries, and the others p.
  SUMFACT_INLINE constexpr Line line(int thread, int along, unsigned at_points, int p) const {
    Line found{thread, 0, 0};
    SUMFACT_UNROLL
    for (int k = 0; k < dim - 1; ++k) {
      const int axis = along == 0 && across_planes ? dim - 1 - k : k + (k >= along ? 1 : 0);
      const int extent = (at_points >> axis & 1U) != 0 ? q : p;
      const int index = modulo(found.item, extent);
      found.item = quotient(found.item, extent);
      found.offset += index * stride(axis);
      found.entry += index * power(extent, axis);
    }
    found.offset += found.item * row * power(q, dim - 2);
    return found;
  }

  /// The cycles that the first of `lines` lines take to fetch an entry each.
  SUMFACT_INLINE constexpr int cycles(int lines, int along, unsigned at_points, int p,
                                      int banks) const {
    int total = 0;
    for (int first = 0; first < smaller(lines, 64); first += banks) {
      int hits[32] = {};
      int most = 0;
      for (int thread = first; thread < smaller(lines, first + banks); ++thread) {
        most = larger(most, ++hits[line(thread, along, at_points, p).offset % banks]);
      }
      total += most;
    }
    return total;
  }
};

}  // namespace sumfact::detail
