// The kernel for bases with no tensor structure, which multiplies each item of a chunk by one
// matrix.
//
// The inputs pass through a tile in shared memory, for as many columns of the matrix at a time as
// fit. Each thread sums a few rows for a few items, so that each scalar that it loads serves
// several multiplications. The matrix is read from global memory, through the cache.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The input or the output of a verb for one item, as a vector that is numbered (direction, entry).
struct DenseSide {
  int directions;
  int entries;

  SUMFACT_INLINE constexpr int size() const { return directions * entries; }

  /// Where scalar number `value` of that vector lies in a user's array, from the start of its item.
  template <class T>
  SUMFACT_INLINE Index offset(const ItemArray<T>& field, int value) const {
    const int direction = directions == 1 ? 0 : quotient(value, entries);
    return direction * field.direction + (value - direction * entries) * field.entry;
  }
};

/// The order in which the matrix cores read a matrix: in blocks of a few rows and columns, each of
/// which is one run of memory. Zeros fill the last ones.
struct MatrixBlocks {
  static constexpr int rows = 8;
  static constexpr int columns = 4;

  int all_rows;
  int all_columns;

  /// The blocks that lie side by side.
  SUMFACT_INLINE constexpr int steps() const { return divide_up(all_columns, columns); }

  /// AMD's instruction takes two blocks, one above the other.
  SUMFACT_INLINE constexpr int size() const { return offset(round_up(all_rows, 2 * rows), 0); }

  SUMFACT_INLINE constexpr int offset(int row, int column) const {
    const int block = quotient(row, rows) * steps() + quotient(column, columns);
    return (block * rows + modulo(row, rows)) * columns + modulo(column, columns);
  }
};

/// How a team shares out the product. Its threads form a grid of `row_lanes` by `item_lanes`, and
/// each sums `band` rows for `depth` items at a time.
struct DensePlan {
  static constexpr int depth = 4;           ///< The number of items that a thread works on.
  static constexpr int most_threads = 256;  ///< The largest team.

  DenseSide in;
  DenseSide out;
  Order order;
  int band = 1;  ///< The number of rows that a thread sums at a time.
  int row_lanes = 1;
  int item_lanes = 1;
  int columns = 1;  ///< The number of columns whose inputs the tile holds at a time.
  int threads = 1;  ///< The threads of the grid, rounded up to whole waves.

  /// The number of items in a chunk.
  SUMFACT_INLINE constexpr int items() const { return item_lanes * depth; }

  /// The distance between items in the tile. It is odd, so that they start in different banks.
  SUMFACT_INLINE constexpr int pitch() const { return columns | 1; }
  SUMFACT_INLINE constexpr int scratch_size() const { return items() * pitch(); }
};

/// The number of rows for each thread of a GPU. A wider band reuses each input more often, but
/// leaves fewer threads to store adjacent outputs, so it grows only with the size of the output.
SUMFACT_INLINE constexpr int best_band(DenseSide out) {
  constexpr int widest_band = 3;       // A thread holds `depth` sums in registers for each row.
  constexpr int adjacent_stores = 16;  // The band widens when these threads cannot cover all rows.
  return smaller(widest_band, divide_up(out.size(), adjacent_stores));
}

/// Chooses the grid of threads, and as many columns at a time as the budget of shared memory
/// allows.
SUMFACT_INLINE constexpr DensePlan plan_dense(TeamBudget budget, DenseSide in, DenseSide out,
                                              Order order, int band, int scalar_bytes) {
  // A team has `usual_waves` waves. Items of at most `few_bands` bands are so small that they need
  // a wider team to keep as many loads in flight.
  constexpr int usual_waves = 4;
  constexpr int waves_for_small_items = 8;
  constexpr int few_bands = 4;
  // The grid has at least this many threads across the items. In Order::items those are the threads
  // whose accesses coalesce, so they come in multiples of `coalesced_item_lanes`.
  constexpr int least_item_lanes = 2;
  constexpr int coalesced_item_lanes = 16;

  DensePlan plan{in, out, order, band};
  const int bands = divide_up(out.size(), band);
  const int usual_threads =
      smaller(DensePlan::most_threads,
              (bands <= few_bands ? waves_for_small_items : usual_waves) * budget.wave);
  const int most_row_lanes =
      usual_threads / (order == Order::entries ? least_item_lanes : coalesced_item_lanes);
  plan.row_lanes = divide_up(bands, divide_up(bands, most_row_lanes));
  plan.item_lanes = usual_threads / plan.row_lanes;
  if (order == Order::items) {
    plan.item_lanes -= plan.item_lanes % coalesced_item_lanes;
  }
  plan.threads = round_up(plan.row_lanes * plan.item_lanes, budget.wave);
  const int columns_that_fit = budget.bytes(plan.threads) / scalar_bytes / plan.items();
  // Spread the columns evenly over the fewest passes. The space of one is left for the odd pitch.
  plan.columns = divide_up(in.size(), divide_up(in.size(), larger(1, columns_that_fit - 1)));
  return plan;
}

/// The work of one team on one chunk. `matrix` is column-major, `Band` is the plan's band, and
/// `tile` has the plan's scratch size.
template <int Band, TeamLike Team, class Scalar>
class DenseProduct {
  static constexpr int depth = DensePlan::depth;

 public:
  SUMFACT_INLINE DenseProduct(const Team& team, const DensePlan& plan, const Scalar* matrix,
                              const Chunk<Scalar>& chunk, Scalar* tile)
      : team_(team), plan_(plan), matrix_(matrix), chunk_(chunk), tile_(tile) {}

  SUMFACT_INLINE void run() const {
    for (int first = 0; first < plan_.in.size(); first += plan_.columns) {
      const int columns = smaller(plan_.columns, plan_.in.size() - first);
      if (first > 0) {
        team_.team_barrier();
      }
      team_for(team_, plan_.threads, [&](int thread) { stage(thread, first, columns); });
      team_.team_barrier();
      team_for(team_, plan_.row_lanes * plan_.item_lanes, [&](int thread) {
        const Pair lane = split(thread, plan_.item_lanes, plan_.row_lanes);
        for (int row = lane.value; row < plan_.out.size(); row += Band * plan_.row_lanes) {
          multiply(row, lane.item, first, columns);
        }
      });
    }
  }

 private:
  struct Pair {
    int item;
    int value;
  };

  /// Splits an index over `items` items of `values` scalars each, so that neighbouring indices are
  /// neighbours in the user's arrays.
  SUMFACT_INLINE Pair split(int index, int items, int values) const {
    return plan_.order == Order::entries ? Pair{quotient(index, values), modulo(index, values)}
                                         : Pair{modulo(index, items), quotient(index, items)};
  }

  /// Copies a thread's share of the inputs for `columns` columns, from `first` on, into the tile.
  /// Items and columns past the end become zeros.
  SUMFACT_INLINE void stage(int thread, int first, int columns) const {
    constexpr int burst = 12;  // The loads that are issued before any is used, to overlap them.
    const int size = plan_.items() * plan_.columns;
    for (int start = 0; start < size; start += burst * plan_.threads) {
      const auto for_each = [&](const auto& visit) {
        SUMFACT_UNROLL
        for (int k = 0; k < burst; ++k) {
          if (thread < size - start - k * plan_.threads) {
            visit(k, split(start + k * plan_.threads + thread, plan_.items(), plan_.columns));
          }
        }
      };
      Scalar loaded[burst] = {};
      for_each([&](int k, Pair at) {
        if (at.item < chunk_.items && at.value < columns) {
          const ItemArray<const Scalar>& in = chunk_.in;
          loaded[k] = in.data[at.item * in.item + plan_.in.offset(in, first + at.value)];
        }
      });
      for_each([&](int k, Pair at) { tile_[at.item * plan_.pitch() + at.value] = loaded[k]; });
    }
  }

  /// Sums the staged columns for `Band` rows from `row` on and `depth` items from `item` on, which
  /// lie `row_lanes` and `item_lanes` apart. Every pass but the first adds to the output.
  SUMFACT_INLINE void multiply(int row, int item, int first, int columns) const {
    const int rows = plan_.out.size();
    const Scalar* entries[Band];
    SUMFACT_UNROLL
    for (int b = 0; b < Band; ++b) {
      entries[b] = matrix_ + first * rows + smaller(row + b * plan_.row_lanes, rows - 1);
    }
    const Strided<const Scalar*> items{tile_ + item * plan_.pitch(),
                                       plan_.item_lanes * plan_.pitch()};
    Scalar sums[depth][Band] = {};
    // Unrolling lets the loads of several columns overlap, although their number is not a constant.
    [[maybe_unused]] constexpr int unroll = 4;
    SUMFACT_UNROLL_BY(unroll)
    for (int c = 0; c < columns; ++c) {
      SUMFACT_UNROLL
      for (int k = 0; k < depth * Band; ++k) {
        sums[k / Band][k % Band] += entries[k % Band][c * rows] * (&items[k / Band])[c];
      }
    }

    const auto for_each_output = [&](const auto& visit) {
      SUMFACT_UNROLL
      for (int k = 0; k < depth * Band; ++k) {
        const int i = item + k / Band * plan_.item_lanes;
        const int r = row + k % Band * plan_.row_lanes;
        if (i < chunk_.items && r < rows) {
          const ItemArray<Scalar>& out = chunk_.out;
          visit(sums[k / Band][k % Band], out.data[i * out.item + plan_.out.offset(out, r)]);
        }
      }
    };
    if (first > 0 || chunk_.update == Update::add) {
      for_each_output([](Scalar& sum, const Scalar& entry) { sum += entry; });
    }
    for_each_output([](const Scalar& sum, Scalar& entry) { entry = sum; });
  }

  const Team& team_;
  const DensePlan& plan_;
  const Scalar* matrix_;
  Chunk<Scalar> chunk_;
  Scalar* tile_;
};

}  // namespace sumfact::detail
