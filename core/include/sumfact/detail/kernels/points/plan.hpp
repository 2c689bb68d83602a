// How teams are made for the verbs at points.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The kernels. One with gradients takes values too where the work has them.
struct PointKernel {
  Flow flow;
  bool gradients;

  static constexpr int count = 4;

  SUMFACT_INLINE static constexpr PointKernel numbered(int n) {
    return {n < 2 ? Flow::forward : Flow::transposed, n % 2 == 1};
  }

  SUMFACT_INLINE constexpr int number() const { return 2 * index_of(flow) + (gradients ? 1 : 0); }
};

SUMFACT_INLINE constexpr PointKernel point_kernel_of(Op op) {
  return {flow_of(op), differentiates(op)};
}

struct PointPlan {
  static constexpr int most_threads = 256;

  int threads;
  int tile = 0;    ///< Held at a time: elements forward, and points of one element transposed.
  int pitch = 0;   ///< The scalars of each, made odd so that they start in different banks.
  int slices = 1;  ///< The threads that share a strip of nodes, each with some of the points.
  int partial_sums = 0;  ///< Their room, or 0 where each thread updates memory itself.

  SUMFACT_INLINE constexpr int scratch_size() const {
    return larger(1, tile * pitch + partial_sums);
  }

  /// Teams loop over their share, so any number is right. Forward, each takes one turn. Transposed,
  /// each takes several elements, far apart, so that a dense cluster is spread over many teams.
  constexpr int teams(Flow flow, Index points, Index elements) const {
    constexpr Index fills_a_gpu = 16384;
    const Index wanted = flow == Flow::forward ? divide_up<Index>(points, threads)
                                               : larger(smaller(elements, fills_a_gpu),
                                                        divide_up<Index>(elements, 8));
    return static_cast<int>(smaller(wanted, max_grid_blocks));
  }
};

/// `shape` and `strip` are those of the functions.
SUMFACT_INLINE constexpr PointPlan plan_points(TeamBudget budget, const Shape& shape, int strip,
                                               int scalar_bytes, PointKernel kernel) {
  if (kernel.flow == Flow::forward) {
    // Staging pays from a few points an element, if it leaves room for many teams.
    const int threads = 2 * budget.wave;
    const int pitch = shape.num_points() | 1;
    return {threads, smaller(threads / 4, budget.bytes(threads) / 3 / scalar_bytes / pitch), pitch};
  }
  // One wave to an element where that is enough: in a wider team, the waves of elements with few
  // points would wait for the one with many.
  const int nodes = shape.num_points();
  const int strips = divide_up(shape.points[0], strip) * (nodes / shape.points[0]);
  PointPlan plan{round_up(smaller(strips, PointPlan::most_threads), budget.wave)};
  plan.slices = larger(1, smaller(plan.threads / strips, 8));

  int row = kernel.gradients ? 1 + shape.dim : 1;
  for (int axis = 0; axis < shape.dim; ++axis) {
    row += (kernel.gradients ? 2 : 1) * shape.points[axis];
  }
  plan.pitch = row | 1;
  const int room = budget.bytes(plan.threads) / scalar_bytes;
  plan.partial_sums = plan.slices > 1 || 2 * nodes <= room ? plan.slices * nodes : 0;
  plan.tile = larger(1, smaller(budget.wave, (room - plan.partial_sums) / plan.pitch));
  return plan;
}

}  // namespace sumfact::detail
