// Chooses the number of teams, their size and their shared memory for the verbs at arbitrary
// points.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// Identifies one of the four kernels at points. A kernel with gradients also handles the values if
/// the work has them.
struct PointKernel {
  Flow flow;
  bool gradients;

  static constexpr int count = 4;

  /// The inverse of `number`, by which a kernel is passed as a template argument or an index.
  SUMFACT_INLINE static constexpr PointKernel numbered(int n) {
    return {n < 2 ? Flow::forward : Flow::transposed, n % 2 == 1};
  }

  SUMFACT_INLINE constexpr int number() const { return 2 * index_of(flow) + (gradients ? 1 : 0); }
};

SUMFACT_INLINE constexpr PointKernel point_kernel_of(Op op) {
  return {flow_of(op), differentiates(op)};
}

/// The size of a team and the layout of its shared memory. The tile has a row for each staged
/// element in a forward kernel (evaluate.hpp), and for each tabulated point in a transposed one
/// (deposit.hpp).
struct PointPlan {
  /// The largest team. Where an element has more strips, a thread takes several.
  static constexpr int most_threads = 256;

  int threads;
  int tile = 0;          ///< The number of rows in the tile.
  int pitch = 0;         ///< The scalars in a row, made odd so that rows start in different banks.
  int slices = 1;        ///< The threads that share a strip of nodes, each with some of the points.
  int partial_sums = 0;  ///< The scalars for those threads' sums, or 0 if they store them directly.

  SUMFACT_INLINE constexpr int scratch_size() const {
    return larger(1, tile * pitch + partial_sums);
  }

  /// The number of teams to launch. Teams loop over their share, so any number is correct. A
  /// forward kernel gets a thread for each point. A transposed kernel gets a team for each element
  /// until the GPU is full. Beyond that a team takes several elements that lie far apart, so that a
  /// dense cluster of points is spread over many teams.
  constexpr int teams(Flow flow, Index points, Index elements) const {
    constexpr Index teams_that_fill_a_gpu = 16384;
    constexpr Index most_elements_per_team = 8;  // Beyond this, the number of teams grows again.
    const Index wanted = flow == Flow::forward
                             ? divide_up<Index>(points, threads)
                             : larger(smaller(elements, teams_that_fill_a_gpu),
                                      divide_up<Index>(elements, most_elements_per_team));
    return static_cast<int>(smaller(wanted, max_grid_blocks));
  }
};

/// Plans a kernel. `shape` and `strip` are those of the functions (see functions.hpp), so the
/// shape's "points" count the nodes of the basis.
SUMFACT_INLINE constexpr PointPlan plan_points(TeamBudget budget, const Shape& shape, int strip,
                                               int scalar_bytes, PointKernel kernel) {
  if (kernel.flow == Flow::forward) {
    constexpr int waves_per_team = 2;
    // Staging an element pays only if it serves about this many points or more.
    constexpr int least_points_per_element = 4;
    // The tile takes at most a third of the budget, which keeps the occupancy high.
    constexpr int budget_divisor = 3;
    const int threads = waves_per_team * budget.wave;
    const int pitch = shape.num_points() | 1;
    return {threads,
            smaller(threads / least_points_per_element,
                    budget.bytes(threads) / budget_divisor / scalar_bytes / pitch),
            pitch};
  }
  // A team has a thread for each strip, up to `most_threads`, and no more waves than that takes. In
  // a wider team that shared several elements, the waves of those with few points would wait for
  // the one with many.
  const int nodes = shape.num_points();
  const int strips = divide_up(shape.points[0], strip) * (nodes / shape.points[0]);
  PointPlan plan{round_up(smaller(strips, PointPlan::most_threads), budget.wave)};
  // Spare threads share the strips. Each slice costs one more partial sum for every node.
  constexpr int most_slices = 8;
  plan.slices = larger(1, smaller(plan.threads / strips, most_slices));

  int row = kernel.gradients ? 1 + shape.dim : 1;
  for (int axis = 0; axis < shape.dim; ++axis) {
    row += (kernel.gradients ? 2 : 1) * shape.points[axis];
  }
  plan.pitch = row | 1;
  const int budget_scalars = budget.bytes(plan.threads) / scalar_bytes;
  // Several slices need partial sums. A single one uses them too if they take at most half of the
  // budget, since neighbouring threads then store neighbouring nodes.
  plan.partial_sums = plan.slices > 1 || 2 * nodes <= budget_scalars ? plan.slices * nodes : 0;
  plan.tile = larger(1, smaller(budget.wave, (budget_scalars - plan.partial_sums) / plan.pitch));
  return plan;
}

}  // namespace sumfact::detail
