// Plans the kernel in column_sweep.hpp at compile time: how many elements share a team, how its
// tiles are padded against bank conflicts, and where its tables lie.
#pragma once

#include <sumfact/detail/kernels/operator/column_tile.hpp>
#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The tables of one field in one flow, which all axes share: B, D, and for a vector field the B of
/// its open axes. They are transposed for an output, and each is in its even-odd decomposition.
struct ColumnTables {
  int p;
  int q;
  bool collocated;  ///< Whether B is the identity, which is not stored.

  /// Factor::grad selects D, not G.
  SUMFACT_INLINE constexpr TableSlot slot(Flow flow, Factor factor, bool open) const {
    const auto values = [&](int offset, int nodes) {
      return TableSlot{offset, flow == Flow::forward ? q : nodes, flow == Flow::forward ? nodes : q,
                       collocated ? Form::identity : Form::even};
    };
    const TableSlot d{values(0, p).end(), q, q, Form::odd};
    return factor == Factor::grad ? d : open ? values(d.end(), p - 1) : values(0, p);
  }

  /// Room for either flow of any field with these points.
  SUMFACT_INLINE static constexpr int capacity(int q, bool has_open_axes) {
    return (has_open_axes ? 3 : 2) * divide_up(q, 2) * q;
  }
};

/// What a ColumnPlan works out.
struct ColumnLayout {
  int items;
  int threads;
  int tiles;
  int tile_size;  ///< In scalars. A tile must hold any of the layouts.
  ColumnTile for_values;
  ColumnTile for_derivative[max_dim - 1];
};

/// The plan for one operator and one set of sizes. Each basis must be symmetric, have the same
/// tables on every axis that is not open, and have a collocated derivative D.
///
/// A column is the line of q points along the last axis of an element, and each has its own thread.
struct ColumnPlan {
  /// Small elements share a team until it has about this many threads.
  static constexpr int usual_threads = 128;

  /// A GPU runs too few teams at once to hide latency with teams of fewer threads than this.
  static constexpr int least_useful_threads = 64;

  /// A team takes more elements, and so more shared memory, only if that raises the percentage of
  /// busy lanes by more than this.
  static constexpr int least_gain_in_fill = 4;

  /// The search for the fewest bank conflicts pads a plane by fewer scalars than this.
  static constexpr int paddings = 16;

  /// The limits of a thread's registers: the most points in a column, and the most in the columns
  /// of all components together.
  static constexpr int longest_column = 17;
  static constexpr int most_column_entries = 48;

  int dim;
  int slots;        ///< See signature.hpp.
  bool gradients;   ///< Whether any field has them.
  int p;            ///< The most nodes on an axis of any field.
  int q;            ///< The number of points on an axis.
  bool collocated;  ///< Whether B is the identity for every field.
  int scalar_bytes;
  int wave;        ///< As in Architecture.
  int bank_bytes;  ///< Likewise.
  int most_bytes;  ///< The shared memory that a team can have if one element needs it.

  /// The number of columns in an element, which is also the number of its threads.
  SUMFACT_INLINE constexpr int columns() const { return power(q, dim - 1); }

  /// The number of tiles for each component. Gradients need one for every axis but the last.
  /// Interpolation needs one to pass lines between threads, and shares it with the gradients.
  SUMFACT_INLINE constexpr int tiles() const {
    return gradients ? dim - 1 : (dim > 1 && !collocated ? 1 : 0);
  }

  /// The number of elements that share a team: the fewest that leave few lanes of its waves idle.
  SUMFACT_INLINE constexpr int items() const {
    int best = 1;
    for (int count = 2;
         count * columns() <= usual_threads && bytes(count, true) <= usual_shared_bytes; ++count) {
      best = fill(count) > fill(best) + least_gain_in_fill ? count : best;
    }
    return best;
  }

  SUMFACT_INLINE constexpr int threads() const { return items() * columns(); }

  /// The layout of the tile in which D is applied along `axis`. Threads access it both by columns
  /// and by lines along that axis. Columns are adjacent, and so never conflict. Lines do not either
  /// if the stride of a plane, modulo the number of banks, is 1 for axis 0 and q for axis 1.
  SUMFACT_INLINE constexpr ColumnTile tile_for_derivative(int axis) const {
    const int wanted = axis == 0 ? 1 : q;
    const int padding = (wanted + round_up(threads(), banks()) - threads()) % banks();
    return {dim, q, q, threads() + (padded() ? padding : 0)};
  }

  /// The layout of the tile in which B is applied. It is accessed by lines along every axis, and no
  /// simple padding suits them all. So this tries an odd stride for the rows, each padding of the
  /// planes and both numberings of the lines, and returns the layout with the fewest conflicts.
  /// It is for `count` elements, and pads no plane past `most_plane` scalars.
  SUMFACT_INLINE constexpr ColumnTile tile_for_values(int count, int most_plane) const {
    ColumnTile best{dim, q, q, count * columns()};
    if (collocated || dim == 1 || most_plane <= best.plane) {
      return best;
    }
    int least = cycles(best, count);
    for (int row = q; row <= (q | 1); ++row) {
      for (int k = 0; k < 2 * paddings; ++k) {
        const ColumnTile tile{dim, q, row, count * columns() / q * row + k / 2, k % 2 == 0};
        if (const int taken = tile.plane <= most_plane ? cycles(tile, count) : least;
            taken < least) {
          least = taken;
          best = tile;
        }
      }
    }
    return best;
  }

  /// The tile for B needs only p planes, because the last axis is interpolated into registers.
  SUMFACT_INLINE constexpr ColumnLayout layout() const {
    const ColumnTile values = tile_for_values(items(), padded() ? most_bytes : 0);
    const int derivatives = larger(tile_for_derivative(0).plane, tile_for_derivative(1).plane);
    return {items(), threads(),
            tiles(), larger(p * values.plane, gradients ? q * derivatives : 0),
            values,  {tile_for_derivative(0), tile_for_derivative(1)}};
  }

  /// Why the kernel cannot serve these sizes, or null. A thread's registers must hold two columns
  /// of each component: its values and their derivatives. Several components past
  /// `usual_shared_bytes` leave so few threads resident that the unfused engine is faster.
  SUMFACT_INLINE constexpr const char* obstacle() const {
    return q < p || q > longest_column       ? "its bases do not have P <= Q <= 17"
           : slots * q > most_column_entries ? "its components times Q are more than 48"
           : bytes(1, false) > (slots == 1 ? most_bytes : usual_shared_bytes)
               ? "an element does not fit the shared memory of a team"
               : nullptr;
  }

  /// Whether more than `usual_shared_bytes` would change nothing.
  SUMFACT_INLINE constexpr bool is_small() const { return bytes(1, false) <= usual_shared_bytes; }

  /// The number of scalars that shared memory serves in one cycle.
  SUMFACT_INLINE constexpr int banks() const { return bank_bytes / scalar_bytes; }

 private:
  /// The percentage of lanes that are busy in a team of `count` elements. A team that is smaller
  /// than `least_useful_threads` counts as one of that size with the remaining lanes idle.
  SUMFACT_INLINE constexpr int fill(int count) const {
    return 100 * count * columns() /
           larger(least_useful_threads, round_up(count * columns(), wave));
  }

  /// Whether the tiles are padded. Those of the largest elements fit shared memory only without.
  SUMFACT_INLINE constexpr bool padded() const {
    return bytes(1, true) <= (is_small() ? usual_shared_bytes : most_bytes);
  }

  /// The shared memory of a team with `count` elements.
  SUMFACT_INLINE constexpr int bytes(int count, bool with_padding) const {
    const int plane =
        count * columns() / q * (with_padding ? q | 1 : q) + (with_padding ? banks() : 0);
    const int scalars = slots * tiles() * q * plane;
    return scalars * scalar_bytes + kokkos_scratch_bytes(count * columns());
  }

  /// Estimates the cycles that interpolating `count` elements spends on a tile, in order to compare
  /// layouts. The first contraction, along axis `last - 1`, only writes q entries of each line, and
  /// the one along the last axis only reads p. In 3D, axis 0 comes between them and does both, when
  /// only axis 1 holds points.
  SUMFACT_INLINE constexpr int cycles(const ColumnTile& tile, int count) const {
    const int last = dim - 1;
    const int ends = q * tile.cycles(count * power(p, last), last - 1, 0, p, banks()) +
                     p * tile.cycles(count * columns(), last, ~0U, p, banks());
    return ends + (last == 2 ? (p + q) * tile.cycles(count * p * q, 0, 2, p, banks()) : 0);
  }
};

}  // namespace sumfact::detail
