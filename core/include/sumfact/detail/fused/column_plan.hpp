// The sizes of the kernel in column_sweep.hpp, and of its tables.
#pragma once

#include <sumfact/detail/fused/column_tile.hpp>
#include <sumfact/detail/fused/physics.hpp>
#include <sumfact/detail/packed_tables.hpp>

namespace sumfact::detail {

/// For a symmetric basis with the same tables on every axis, and a collocated derivative D.
struct ColumnPlan {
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
    for (int count = 2; count * columns() <= 128 && has_room(count, true); ++count) {
      best = fill(count) > fill(best) + 4 ? count : best;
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
      for (int k = 0; k < 32; ++k) {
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
    return q >= p && q <= 16 && signature.components() * q <= 48 && has_room(1, false);
  }

 private:
  /// The percentage of lanes at work. A lone wave counts as half full, since a GPU runs too few
  /// teams at once to hide latency with those.
  SUMFACT_INLINE constexpr int fill(int count) const {
    return 100 * count * columns() / larger(64, round_up(count * columns(), wave));
  }

  SUMFACT_INLINE constexpr int banks() const { return 128 / scalar_bytes; }

  /// The largest elements have no room for that.
  SUMFACT_INLINE constexpr bool padded() const { return has_room(1, true); }

  /// CUDA has 48 KB for a team, of which Kokkos keeps 8 bytes a thread, and a few more.
  SUMFACT_INLINE constexpr bool has_room(int count, bool with_padding) const {
    const int plane =
        count * columns() / q * (with_padding ? q | 1 : q) + (with_padding ? banks() : 0);
    const int words = signature.components() * tiles() * q * plane;
    return words * scalar_bytes + 8 * count * columns() + 64 <= 48 * 1024;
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
