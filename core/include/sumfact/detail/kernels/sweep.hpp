// Sum factorization: the order of the one-dimensional contractions that make up each verb.
//
// This file says what is contracted, and when. A *mapping* says by which threads, and where the
// partial results live in between (see Shape). The two sweeps here drive the team, SIMD, column,
// lines, slab and flat mappings. Bands, and an operator's kernels for tiles and for faces, order
// their own contractions. Kernels at arbitrary points and for dense bases have no such steps.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// Which table of an axis is applied: the values B or the derivatives G.
enum class Factor { interp, grad };

/// One contraction along `axis`, from one partial result to the next. On the last axis, `direction`
/// says which component of the gradient the points hold.
template <Flow F, int Axis, Factor Table, int Direction, Update U = Update::overwrite>
struct Step {
  static constexpr Flow flow = F;
  static constexpr int axis = Axis;
  static constexpr Factor factor = Table;
  static constexpr int direction = Direction;
  static constexpr Update update = U;
  static constexpr int from = F == Flow::forward ? Axis : Axis + 1;
  static constexpr int to = F == Flow::forward ? Axis + 1 : Axis;
};

/// From partial result `Axis` to the points: `Table` along that axis, then B along the higher ones.
template <int Axis, Factor Table, int Direction, class Mapper>
SUMFACT_INLINE void ascend(Mapper& mapping) {
  mapping.contract(Step<Flow::forward, Axis, Table, Direction>{});
  if constexpr (Axis + 1 < Mapper::dim) {
    ascend<Axis + 1, Factor::interp, Direction>(mapping);
  }
}

/// The adjoint of `ascend`.
template <int Axis, Factor Table, int Direction, Update U, class Mapper>
SUMFACT_INLINE void descend(Mapper& mapping) {
  if constexpr (Axis + 1 < Mapper::dim) {
    descend<Axis + 1, Factor::interp, Direction, Update::overwrite>(mapping);
  }
  mapping.contract(Step<Flow::transposed, Axis, Table, Direction, U>{});
}

/// The derivatives along `Axis` and above. Those above share the interpolation along this axis.
template <int Axis, class Mapper>
SUMFACT_INLINE void ascend_gradient(Mapper& mapping) {
  ascend<Axis, Factor::grad, Axis>(mapping);
  if constexpr (Axis + 1 < Mapper::dim) {
    mapping.contract(Step<Flow::forward, Axis, Factor::interp, Axis + 1>{});
    ascend_gradient<Axis + 1>(mapping);
  }
}

/// The adjoint of `ascend_gradient`.
template <int Axis, class Mapper>
SUMFACT_INLINE void descend_gradient(Mapper& mapping) {
  if constexpr (Axis + 1 < Mapper::dim) {
    descend_gradient<Axis + 1>(mapping);
    mapping.contract(Step<Flow::transposed, Axis, Factor::interp, Axis + 1>{});
    descend<Axis, Factor::grad, Axis, Update::add>(mapping);
  } else {
    descend<Axis, Factor::grad, Axis, Update::overwrite>(mapping);
  }
}

/// Runs a verb with the tables B and G. The mapping gives:
///
///   static constexpr int dim;
///   template <class Step> void contract(Step);
template <Op op, class Mapper>
SUMFACT_INLINE void sweep(Mapper& mapping) {
  if constexpr (op == Op::interp) {
    ascend<0, Factor::interp, 0>(mapping);
  } else if constexpr (op == Op::interp_transpose) {
    descend<0, Factor::interp, 0, Update::overwrite>(mapping);
  } else if constexpr (op == Op::grad) {
    ascend_gradient<0>(mapping);
  } else {
    static_assert(op == Op::grad_transpose);
    descend_gradient<0>(mapping);
  }
}

/// The verb that applies B along every axis in a flow.
template <Flow flow>
inline constexpr Op interpolation = flow == Flow::forward ? Op::interp : Op::interp_transpose;

/// One application of the collocated derivative D along `axis`. Forward, it turns the values at the
/// points into one component of the gradient. Transposed, it adds that component to the values.
template <Flow F, int Axis>
struct Derivative {
  static constexpr Flow flow = F;
  static constexpr int axis = Axis;
};

/// Applies D along each axis: upwards, or downwards in a transpose.
template <Flow flow, int Done = 0, class Mapper>
SUMFACT_INLINE void differentiate_each_axis(Mapper& mapping) {
  if constexpr (Done < Mapper::dim) {
    constexpr int axis = flow == Flow::forward ? Done : Mapper::dim - 1 - Done;
    mapping.differentiate(Derivative<flow, axis>{});
    differentiate_each_axis<flow, Done + 1>(mapping);
  }
}

/// Runs the gradient, or its transpose, by collocation: it interpolates to the points once, and
/// differentiates there. That needs a table D with D B = G on every axis. The mapping gives:
///
///   static constexpr int dim;
///   template <Flow flow> void interpolate();
///   template <class Derivative> void differentiate(Derivative);
template <Flow flow, class Mapper>
SUMFACT_INLINE void sweep_by_collocation(Mapper& mapping) {
  if constexpr (flow == Flow::forward) {
    mapping.template interpolate<flow>();
    differentiate_each_axis<flow>(mapping);
  } else {
    differentiate_each_axis<flow>(mapping);
    mapping.template interpolate<flow>();
  }
}

/// Whether `sweep_by_collocation` takes fewer multiplications than `sweep` does for a gradient.
SUMFACT_INLINE constexpr bool collocation_is_cheaper(const Shape& shape) {
  int saved = 0;
  for (int axis = 0; axis < smaller(shape.dim, max_dim); ++axis) {
    // The direct sweep contracts the first axis twice, and each further axis once more.
    const int repeats = smaller(axis + 2, shape.dim) - 1;
    saved += repeats * shape.size(axis) * shape.points[axis];
    saved -= shape.num_points() * shape.points[axis];
  }
  return saved > 0;
}

}  // namespace sumfact::detail
