// How the kernel in column_sweep.hpp lays a team's elements out in scratch memory.
#pragma once

#include <sumfact/detail/kernels/operator/banks.hpp>

namespace sumfact::detail {

/// The nodes on each axis of a subfield.
struct ColumnNodes {
  int p;
  unsigned open_axes = 0;  ///< A bit for each axis of a vector basis that has one node less.

  SUMFACT_INLINE constexpr bool is_open(int axis) const { return (open_axes >> axis & 1U) != 0; }
  SUMFACT_INLINE constexpr int on(int axis) const { return p - (is_open(axis) ? 1 : 0); }

  /// From one node to the next along an axis, in the numbering of the element.
  SUMFACT_INLINE constexpr int stride(int axis) const {
    return (axis > 0 ? on(0) : 1) * (axis > 1 ? on(1) : 1);
  }
};

/// The layout of one tile. Its indices are, from slowest to fastest: the last axis, the element,
/// and the other axes down to axis 0. So a plane, in which the index along the last axis is fixed,
/// holds one entry of every column of the team, and neighbouring threads' columns are neighbours in
/// it.
struct ColumnTile {
  int dim;
  int q;
  int row;    ///< The stride of axis 1 in 3D, and of the element in 2D.
  int plane;  ///< The stride of the last axis.

  /// How the lines along axis 0 are numbered in 3D: neighbouring threads take lines in neighbouring
  /// planes if this is set, and in neighbouring rows if not.
  bool across_planes = true;

  /// The line that a thread works on in one contraction.
  struct Line {
    int item;    ///< Its element in the team. This is past the last if the thread has no line.
    int offset;  ///< Where it starts in the tile.
    int entry;   ///< The number of its first node or point, if all axes hold nodes or all points.
  };

  SUMFACT_INLINE constexpr int stride(int axis) const {
    return axis == dim - 1 ? plane : axis == 0 ? 1 : row;
  }

  /// A thread's line along the axis `along`. `at_points` has a bit set for each axis that holds q
  /// points. The other axes hold nodes.
  SUMFACT_INLINE constexpr Line line(int thread, int along, unsigned at_points,
                                     ColumnNodes nodes) const {
    Line found{thread, 0, 0};
    SUMFACT_UNROLL
    for (int k = 0; k < dim - 1; ++k) {
      const int axis = along == 0 && across_planes ? dim - 1 - k : k + (k >= along ? 1 : 0);
      const bool has_points = (at_points >> axis & 1U) != 0;
      const int extent = has_points ? q : nodes.on(axis);
      const int index = modulo(found.item, extent);
      found.item = quotient(found.item, extent);
      found.offset += index * stride(axis);
      found.entry += index * (has_points ? power(q, axis) : nodes.stride(axis));
    }
    found.offset += found.item * row * power(q, dim - 2);
    return found;
  }

  /// The cycles that shared memory takes to serve one entry of each line in a sample.
  SUMFACT_INLINE constexpr int cycles(int lines, int along, unsigned at_points, int p,
                                      int banks) const {
    return bank_cycles(lines, banks,
                       [&](int thread) { return line(thread, along, at_points, {p}).offset; });
  }
};

}  // namespace sumfact::detail
