// Unrolls a Schedule into calls whose axes and tables are constants.
//
// The schedule says what is contracted, and when. A *mapping* says by which threads, and where the
// partial results live in between (see Shape).
#pragma once

#include <sumfact/detail/kernels/schedule.hpp>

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

/// One application of the collocated derivative D along `axis`. Forward, it turns the values at the
/// points into one component of the gradient. Transposed, it adds that component to the values.
template <Flow F, int Axis>
struct Derivative {
  static constexpr Flow flow = F;
  static constexpr int axis = Axis;
};

/// The verb that applies B along every axis in a flow.
template <Flow flow>
inline constexpr Op interpolation = flow == Flow::forward ? Op::interp : Op::interp_transpose;

/// Runs a verb with the tables B and G. The mapping gives:
///
///   static constexpr int dim;
///   template <class Step> void contract(Step);
template <Op op, int Done = 0, class Mapper>
SUMFACT_INLINE void sweep(Mapper& mapping) {
  constexpr Flow flow = flow_of(op);
  constexpr Schedule schedule(Mapper::dim, Derivatives::of(op, Mapper::dim));
  constexpr Contraction step = schedule.step(flow, Done);
  constexpr Factor factor = step.table == LineTable::values ? Factor::interp : Factor::grad;
  constexpr bool adds = flow == Flow::transposed && step.keeps_input;
  mapping.contract(Step<flow, step.axis, factor, larger(0, step.to - 1),
                        (adds ? Update::add : Update::overwrite)>{});
  if constexpr (Done + 1 < schedule.count) {
    sweep<op, Done + 1>(mapping);
  }
}

/// Runs the steps of a gradient by collocation that apply D.
template <Flow flow, int Done = 0, class Mapper>
SUMFACT_INLINE void differentiate_each_axis(Mapper& mapping) {
  constexpr Schedule schedule(Mapper::dim, Derivatives::gradient(Mapper::dim), ~0U);
  constexpr Contraction step = schedule.step(flow, Done);
  if constexpr (step.table == LineTable::collocated) {
    mapping.differentiate(Derivative<flow, step.axis>{});
  }
  if constexpr (Done + 1 < schedule.count) {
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

}  // namespace sumfact::detail
