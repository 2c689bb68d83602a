// Plans the kernel in component_sweep.hpp at compile time, from the numbers of one GPU: how many
// elements share a block, how many planes of points a band has, and where the tiles lie in LDS.
#pragma once

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/hip/detail/operator/block_budget.hpp>

namespace sumfact::hip::detail {

/// Where one part of all slots lies while a band is in LDS. A plane has an entry for each thread.
struct BandTile {
  int start;
  int plane;  ///< The stride of the last axis.
};

/// A line of a band along an axis other than the last, which has `inner` points below it. The lines
/// are numbered by those points, then by plane, and then by all else.
SUMFACT_INLINE constexpr int line_in_band(int line, int inner, int q, int planes, int plane) {
  const int outer = quotient(line, inner);
  return modulo(line, inner) + modulo(outer, planes) * plane + quotient(outer, planes) * inner * q;
}

/// What a ComponentPlan works out. Sizes are in scalars.
struct ComponentLayout {
  int items = 0;  ///< It is 0 if the plan has found none.
  int threads = 0;
  int band = 0;
  int scratch_size = 0;
  ColumnTile for_values{};                       ///< B passes through this, with all its planes.
  BandTile parts[Derivatives::most_parts] = {};  ///< These share its memory.
};

struct ComponentPlan {
  ColumnPlan columns;

  /// Whether any field has both its value and its derivative along the last axis at the points. If
  /// none has, one tile serves both.
  bool has_both;

  BlockBudget budget;

  /// It is 0 if not even one element fits a block.
  constexpr int items() const { return budget.items(threads(1), least_bytes(1)); }

  /// The block's share of the LDS, in scalars.
  constexpr int share() const {
    return budget.share(threads(items()), least_bytes(items())) / columns.scalar_bytes;
  }

  constexpr ColumnTile tile_for_values() const {
    return items() == 0 ? ColumnTile{}
                        : columns.tile_for_values(columns.slots * items(), share() / columns.p);
  }

  /// The bands are as high as fit that share, and as even as can be.
  constexpr ComponentLayout layout(ColumnTile for_values) const {
    const int count = items();
    if (count == 0) {
      return {};
    }
    const int scalars = share();
    const int q = columns.q;
    const int highest = tiles() == 0 ? q : smaller(q, scalars / (tiles() * threads(count)));
    ComponentLayout made{count, threads(count), divide_up(q, divide_up(q, highest)), 0, for_values};
    const int last = columns.dim - 1;
    const int room = (scalars / made.band - tiles() * made.threads) / last;
    int end = 0;
    const auto place = [&](int part, int plane) {
      made.parts[part] = {end, plane};
      end += made.band * plane;
    };
    for (int axis = 0; axis < last && columns.gradients; ++axis) {
      place(1 + axis, padded_plane(made, axis, room));
    }
    if (columns.slots > 1) {
      place(0, made.threads);
      made.parts[1 + last] = made.parts[0];
      if (has_both) {
        place(1 + last, made.threads);
      }
    }
    made.scratch_size = larger(end, columns.collocated ? 1 : columns.p * made.for_values.plane);
    return made;
  }

 private:
  constexpr int threads(int items) const { return items * columns.slots * columns.columns(); }

  /// With one slot, a thread calls the physics on its own column, and so keeps the value and the
  /// last derivative in registers.
  constexpr int tiles() const {
    return (columns.gradients ? columns.dim - 1 : 0) + (columns.slots == 1 ? 0 : has_both ? 2 : 1);
  }

  /// With a band of one plane, and no padding.
  constexpr int least_bytes(int items) const {
    return larger(1, larger(tiles(), columns.collocated ? 0 : columns.p)) * threads(items) *
           columns.scalar_bytes;
  }

  /// The stride of the planes, at most `room` more than they need, with which the lines along an
  /// axis meet the fewest bank conflicts. Columns are adjacent, and never conflict.
  constexpr int padded_plane(const ComponentLayout& made, int axis, int room) const {
    const auto cycles = [&](int plane) {
      return bank_cycles(made.band * made.threads / columns.q, columns.banks(), [&](int line) {
        return line_in_band(line, power(columns.q, axis), columns.q, made.band, plane);
      });
    };
    int best = made.threads;
    int least = cycles(best);
    for (int padding = 1; padding <= smaller(room, columns.banks() - 1); ++padding) {
      if (const int taken = cycles(made.threads + padding); taken < least) {
        least = taken;
        best = made.threads + padding;
      }
    }
    return best;
  }
};

}  // namespace sumfact::hip::detail
