// Sum factorization: the order of the one-dimensional contractions that make up each verb.
//
// Every kernel runs this file. What differs is its mapping, which owns one buffer for each level
// (see Shape) and spreads the lines of a contraction over threads:
//
//   static constexpr int dim;
//   template <class Step> void contract(Step);
#pragma once

#include <sumfact/detail/shape.hpp>

namespace sumfact::detail {

/// Which table of an axis is applied: B or G.
enum class Factor { interp, grad };

/// One contraction, between levels `axis` and `axis + 1`. On the last axis, `direction` says which
/// component of the gradient the points are.
template <Flow F, int Axis, Factor Table, int Direction, Update U = Update::overwrite>
struct Step {
  static constexpr Flow flow = F;
  static constexpr int axis = Axis;
  static constexpr Factor factor = Table;
  static constexpr int direction = Direction;
  static constexpr Update update = U;
};

/// From level `Axis` to the points: `Table` along that axis, then B along the higher ones.
template <int Axis, Factor Table, int Direction, class Mapping>
SUMFACT_INLINE void ascend(Mapping& mapping) {
  mapping.contract(Step<Flow::forward, Axis, Table, Direction>{});
  if constexpr (Axis + 1 < Mapping::dim) {
    ascend<Axis + 1, Factor::interp, Direction>(mapping);
  }
}

/// The adjoint of `ascend`.
template <int Axis, Factor Table, int Direction, Update U, class Mapping>
SUMFACT_INLINE void descend(Mapping& mapping) {
  if constexpr (Axis + 1 < Mapping::dim) {
    descend<Axis + 1, Factor::interp, Direction, Update::overwrite>(mapping);
  }
  mapping.contract(Step<Flow::transposed, Axis, Table, Direction, U>{});
}

/// The derivatives along `Axis` and above. Those above share the interpolation along this axis.
template <int Axis, class Mapping>
SUMFACT_INLINE void ascend_gradient(Mapping& mapping) {
  ascend<Axis, Factor::grad, Axis>(mapping);
  if constexpr (Axis + 1 < Mapping::dim) {
    mapping.contract(Step<Flow::forward, Axis, Factor::interp, Axis + 1>{});
    ascend_gradient<Axis + 1>(mapping);
  }
}

/// The adjoint of `ascend_gradient`.
template <int Axis, class Mapping>
SUMFACT_INLINE void descend_gradient(Mapping& mapping) {
  if constexpr (Axis + 1 < Mapping::dim) {
    descend_gradient<Axis + 1>(mapping);
    mapping.contract(Step<Flow::transposed, Axis, Factor::interp, Axis + 1>{});
    descend<Axis, Factor::grad, Axis, Update::add>(mapping);
  } else {
    descend<Axis, Factor::grad, Axis, Update::overwrite>(mapping);
  }
}

template <Op op, class Mapping>
SUMFACT_INLINE void sweep(Mapping& mapping) {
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

}  // namespace sumfact::detail
