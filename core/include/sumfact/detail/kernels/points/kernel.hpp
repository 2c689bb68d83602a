// The entry point of the team kernels at arbitrary points, which the portable path and the HIP path
// share.
#pragma once

#include <sumfact/detail/kernels/points/deposit.hpp>
#include <sumfact/detail/kernels/points/evaluate.hpp>
#include <sumfact/detail/kernels/points/functions.hpp>

namespace sumfact::detail {

/// Runs one team's share of a verb. `Number` is the `number()` of its PointKernel, and `scratch`
/// has the plan's scratch size.
template <int Number, TeamLike Team, class Functions, class Scalar>
SUMFACT_INLINE void run_at_points(const Team& team, League league, const PointPlan& plan,
                                  const Functions& functions, const PointWork<Scalar>& work,
                                  Scalar* scratch) {
  constexpr PointKernel kernel = PointKernel::numbered(Number);
  if constexpr (kernel.flow == Flow::forward) {
    Evaluation<kernel.gradients, Team, Functions>(team, plan, functions, work, scratch).run(league);
  } else {
    Deposit<kernel.gradients, Team, Functions>(team, plan, functions, work, scratch).run(league);
  }
}

}  // namespace sumfact::detail
