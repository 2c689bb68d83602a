// What a team does for a verb at points, on either path.
#pragma once

#include <sumfact/detail/points/deposit.hpp>
#include <sumfact/detail/points/evaluate.hpp>
#include <sumfact/detail/points/functions.hpp>

namespace sumfact::detail {

/// `Number` is a PointKernel's.
template <int Number, class Team, class Functions, class Scalar>
SUMFACT_INLINE void run_at_points(const Team& team, TeamPlace place, const PointPlan& plan,
                                  const Functions& functions, const PointWork<Scalar>& work,
                                  Scalar* scratch) {
  constexpr PointKernel kernel = PointKernel::numbered(Number);
  if constexpr (kernel.flow == Flow::forward) {
    Evaluation<kernel.gradients, Team, Functions>(team, plan, functions, work, scratch).run(place);
  } else {
    Deposit<kernel.gradients, Team, Functions>(team, plan, functions, work, scratch).run(place);
  }
}

}  // namespace sumfact::detail
