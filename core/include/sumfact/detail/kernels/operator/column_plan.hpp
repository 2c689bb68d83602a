// The sizes of the kernel in column_sweep.hpp, and of its tables.
#pragma once

#include <sumfact/detail/kernels/operator/column_tile.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/packed_tables.hpp>

namespace sumfact::detail {

/// For a symmetric basis with the same tables on every axis, and a collocated derivative D.
struct ColumnPlan {
  /// The shared memory that CUDA gives a team without a special request.
  static constexpr int team_bytes = 48 * 1024;

  /// Of a team's shared memory, Kokkos keeps this much for each thread, and this much besides.
  static constexpr int kokkos_bytes_per_thread = 8;
  static constexpr int kokkos_bytes_per_team = 64;

  /// Small elements share a team until it has about this many threads.
  static constexpr int usual_threads = 128;

  /// A GPU runs too few teams at once to hide latency with teams of fewer threads than this.
  static constexpr int least_useful_threads = 64;

  /// One more element must keep this many more percent of the lanes busy to be worth its memory.
  static constexpr int least_gain_in_fill = 4;

  /// The paddings of a plane that are tried in search of the fewest bank conflicts.
  static constexpr int paddings = 16;

  /// The longest column that fits a thread's registers, and the most entries over all components.
  static constexpr int longest_column = 16;
  static constexpr int most_column_entries = 48;

  Signature signature;
  int p;
  int q;
  bool collocated;
  int scalar_bytes;
  int wave;

  /// Of one axis: B and D, and then their transposes. All are folded.
  SUMFACT_INLINE constexpr TableSlot slot(Flow flow, Factor factor) const {
    const TableSlot b{0, q, p, collocated ? Form::identity : Form::even};
    const TableSlot d{b.end(), q, q, Form::odd};
    const TableSlot bt{d.end(), p, q, b.form};
    const TableSlot dt{bt.end(), q, q, Form::odd};
    return flow == Flow::forward ? (factor == Factor::interp ? b : d)
                                 : (factor == Factor::interp ? bt : dt);
  }

  SUMFACT_INLINE constexpr int table_size() const {
    return slot(Flow::transposed, Factor::grad).end();
  }

  /// The threads of an element.
  SUMFACT_INLINE constexpr int columns() const { return power(q, signature.dim - 1); }

  /// For each component.
  SUMFACT_INLINE constexpr int tiles() const {
    return signature.gradients() ? signature.dim - 1 : (signature.dim > 1 && !collocated ? 1 : 0);
  }

  /// The elements of a team: the fewest that leave few lanes idle in its waves.
  SUMFACT_INLINE constexpr int items() const {
    int best = 1;
    for (int count = 2; count * columns() <= usual_threads && has_room(count, true); ++count) {
      best = fill(count) > fill(best) + least_gain_in_fill ? count : best;
    }
    return best;
  }

  SUMFACT_INLINE constexpr int threads() const { return items() * columns(); }

  /// Columns and lines along `axis` both reach it with no conflict between banks.
  SUMFACT_INLINE constexpr ColumnTile tile_for_derivative(int axis) const {
    const int wanted = axis == 0 ? 1 : q;
    const int padding = (wanted + round_up(threads(), banks()) - threads()) % banks();
    return {signature.dim, q, q, threads() + (padded() ? padding : 0)};
  }

  /// Lines along all axes reach this one, which no layout suits, so it has the fewest conflicts.
  SUMFACT_INLINE constexpr ColumnTile tile_for_values() const {
    const int count = items();
    ColumnTile best{signature.dim, q, q, count * columns()};
    if (collocated || signature.dim == 1 || !padded()) {
      return best;
    }
    int least = cycles(best, count);
    for (int row = q; row <= (q | 1); ++row) {
      for (int k = 0; k < 2 * paddings; ++k) {
        const ColumnTile tile{signature.dim, q, row, count * columns() / q * row + k / 2,
                              k % 2 == 0};
        if (const int taken = cycles(tile, count); taken < least) {
          least = taken;
          best = tile;
        }
      }
    }
    return best;
  }

  SUMFACT_INLINE constexpr int tile_size() const {
    const int derivatives = larger(tile_for_derivative(0).plane, tile_for_derivative(1).plane);
    return larger(p * tile_for_values().plane, signature.gradients() ? q * derivatives : 0);
  }

  SUMFACT_INLINE constexpr int scratch_size() const {
    return signature.components() * tiles() * tile_size();
  }

  /// A thread holds up to two columns of each component in registers.
  SUMFACT_INLINE constexpr bool fits() const {
    return q >= p && q <= longest_column && signature.components() * q <= most_column_entries &&
           has_room(1, false);
  }

 private:
  /// The percentage of lanes at work. A lone wave counts as half full, since a GPU runs too few
  /// teams at once to hide latency with those.
  SUMFACT_INLINE constexpr int fill(int count) const {
    return 100 * count * columns() /
           larger(least_useful_threads, round_up(count * columns(), wave));
  }

  SUMFACT_INLINE constexpr int banks() const { return usual_bank_bytes / scalar_bytes; }

  /// The largest elements have no room for that.
  SUMFACT_INLINE constexpr bool padded() const { return has_room(1, true); }

  /// Whether the tiles of `count` elements fit a team's shared memory.
  SUMFACT_INLINE constexpr bool has_room(int count, bool with_padding) const {
    const int plane =
        count * columns() / q * (with_padding ? q | 1 : q) + (with_padding ? banks() : 0);
    const int words = signature.components() * tiles() * q * plane;
    return words * scalar_bytes + kokkos_bytes_per_thread * count * columns() +
               kokkos_bytes_per_team <=
           team_bytes;
  }

  /// Of interpolating: each axis reads its nodes and writes its points, but for the two ends.
  SUMFACT_INLINE constexpr int cycles(const ColumnTile& tile, int count) const {
    const int last = signature.dim - 1;
    const int ends = q * tile.cycles(count * power(p, last), last - 1, 0, p, banks()) +
                     p * tile.cycles(count * columns(), last, ~0U, p, banks());
    return ends + (last == 2 ? (p + q) * tile.cycles(count * p * q, 0, 2, p, banks()) : 0);
  }
};

}  // namespace sumfact::detail
