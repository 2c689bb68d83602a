// The sizes of the kernel in column_sweep.hpp, and of its tables.
#pragma once

#include <sumfact/detail/fused/physics.hpp>
#include <sumfact/detail/packed_tables.hpp>

#ifndef X_THREADS
#define X_THREADS 128
#endif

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

  /// Rows of odd length spread over all banks. The largest elements have no room for that.
  SUMFACT_INLINE constexpr int row() const { return has_room(1, q | 1) ? q | 1 : q; }

  /// In a tile, along an axis. That of axis `dim` leads to the next element.
  SUMFACT_INLINE constexpr int stride(int axis) const {
    return axis == 0 ? 1 : row() * power(q, axis - 1);
  }

  /// The elements of a team: the fewest that leave few lanes idle in its waves.
  SUMFACT_INLINE constexpr int items() const {
    int best = 1;
    for (int count = 2; count * columns() <= X_THREADS && has_room(count, row()); ++count) {
      best = fill(count) > fill(best) + 4 ? count : best;
    }
    return best;
  }

  SUMFACT_INLINE constexpr int threads() const { return items() * columns(); }
  SUMFACT_INLINE constexpr int tile_size() const { return items() * stride(signature.dim); }

  SUMFACT_INLINE constexpr int scratch_size() const {
    return signature.components() * tiles() * tile_size();
  }

  /// A thread holds up to two columns of each component in registers.
  SUMFACT_INLINE constexpr bool fits() const {
    return q >= p && q <= 16 && signature.components() * q <= 48 && has_room(1, q);
  }

  SUMFACT_INLINE static constexpr int power(int base, int exponent) {
    int product = 1;
    for (int k = 0; k < exponent; ++k) {
      product *= base;
    }
    return product;
  }

 private:
  /// The percentage of lanes at work. A lone wave counts as half full, since a GPU runs too few
  /// teams at once to hide latency with those.
  SUMFACT_INLINE constexpr int fill(int count) const {
    return 100 * count * columns() / larger(64, round_up(count * columns(), wave));
  }

  /// CUDA has 48 KB for a team, of which Kokkos keeps 8 bytes a thread, and a few more.
  SUMFACT_INLINE constexpr bool has_room(int count, int row_length) const {
    const int words = signature.components() * tiles() * row_length;
    return count * columns() * (words * scalar_bytes + 8) + 64 <= 48 * 1024;
  }
};

}  // namespace sumfact::detail
