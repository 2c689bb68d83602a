// Instantiates the team kernels at arbitrary points for one shape in SUMFACT_SHAPES, and adds them
// to the registry. Only the sources that CMake generates include this file.
#pragma once

#include "points/team_launch.hpp"

namespace sumfact::detail {

template <class Listed>
void register_shape([[maybe_unused]] PointTeamRegistry& registry) {
  using Scalar = typename Listed::Scalar;
  // A longer line does not fit in registers, so such a shape is left to RunTimeFunctions.
  if constexpr (Listed::shape.longest_line() <= longest_fixed_line) {
    constexpr bool inline_tables = listed_style<ListedSpace>.inline_tables &&
                                   point_tables_fit_in_arguments(Listed::shape, sizeof(Scalar));
    using Functions = FixedFunctions<Listed, inline_tables>;
    registry.add(Listed::shape, PointLaunches<Scalar, ListedSpace>::template of<Functions>());
  }
}

}  // namespace sumfact::detail
