// The kernel for bases with no tensor structure: one matrix times the items of a chunk.
//
// Items pass through shared memory, as many columns at a time as fit. A thread sums a few rows of a
// few items, so that each word it reads serves several products. The matrix comes through the
// cache.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// One side of a verb: the values of an item, numbered (direction, entry).
struct DenseSide {
  int directions;
  int entries;

  SUMFACT_INLINE constexpr int size() const { return directions * entries; }

  template <class T>
  SUMFACT_INLINE Index offset(const ItemArray<T>& field, int value) const {
    const int direction = directions == 1 ? 0 : quotient(value, entries);
    return direction * field.direction + (value - direction * entries) * field.entry;
  }
};

struct DensePlan {
  static constexpr int depth = 4;  ///< The items of a thread.
  static constexpr int most_threads = 256;

  DenseSide in;
  DenseSide out;
  Order order;
  int band = 1;  ///< The rows of a thread.
  int row_lanes = 1;
  int item_lanes = 1;
  int columns = 1;  ///< At a time.
  int threads = 1;

  SUMFACT_INLINE constexpr int items() const { return item_lanes * depth; }
  SUMFACT_INLINE constexpr int pitch() const { return columns | 1; }
  SUMFACT_INLINE constexpr int scratch_size() const { return items() * pitch(); }
};

/// The rows of a thread that leave 16 threads or more writing side by side.
SUMFACT_INLINE constexpr int best_band(DenseSide out) {
  return smaller(3, divide_up(out.size(), 16));
}

SUMFACT_INLINE constexpr DensePlan plan_dense(TeamBudget budget, DenseSide in, DenseSide out,
                                              Order order, int band, int scalar_bytes) {
  DensePlan plan{in, out, order, band};
  const int bands = divide_up(out.size(), band);
  // The smallest items need wider teams to keep as much memory in flight.
  const int usual_threads = smaller(DensePlan::most_threads, (bands <= 4 ? 8 : 4) * budget.wave);
  const int most_row_lanes = usual_threads / (order == Order::entries ? 2 : 16);
  plan.row_lanes = divide_up(bands, divide_up(bands, most_row_lanes));
  plan.item_lanes = usual_threads / plan.row_lanes;
  if (order == Order::items) {
    plan.item_lanes -= plan.item_lanes % 16;
  }
  plan.threads = round_up(plan.row_lanes * plan.item_lanes, budget.wave);
  const int room = budget.bytes(plan.threads) / scalar_bytes / plan.items();
  plan.columns = divide_up(in.size(), divide_up(in.size(), larger(1, room - 1)));
  return plan;
}

/// `matrix` is column-major.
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

  /// Neighbouring indices are neighbours in memory.
  SUMFACT_INLINE Pair split(int index, int items, int values) const {
    return plan_.order == Order::entries ? Pair{quotient(index, values), modulo(index, values)}
                                         : Pair{modulo(index, items), quotient(index, items)};
  }

  /// Several loads are issued before any is used. Missing items become zeros.
  SUMFACT_INLINE void stage(int thread, int first, int columns) const {
    constexpr int burst = 12;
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
      Scalar words[burst] = {};
      for_each([&](int k, Pair at) {
        if (at.item < chunk_.items && at.value < columns) {
          const ItemArray<const Scalar>& in = chunk_.in;
          words[k] = in.data[at.item * in.item + plan_.in.offset(in, first + at.value)];
        }
      });
      for_each([&](int k, Pair at) { tile_[at.item * plan_.pitch() + at.value] = words[k]; });
    }
  }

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
    SUMFACT_UNROLL_BY(4)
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
      for_each_output([](Scalar& sum, const Scalar& word) { sum += word; });
    }
    for_each_output([](const Scalar& sum, Scalar& word) { word = sum; });
  }

  const Team& team_;
  const DensePlan& plan_;
  const Scalar* matrix_;
  Chunk<Scalar> chunk_;
  Scalar* tile_;
};

}  // namespace sumfact::detail
