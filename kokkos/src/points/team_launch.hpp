// Launches the verbs at arbitrary points as Kokkos team kernels, and declares the registry of those
// that are specialized for a shape.
#pragma once

#include <array>
#include <string>

#include <sumfact/detail/kernels/points/kernel.hpp>
#include <sumfact/detail/points/tables.hpp>
#include <sumfact/detail/registry.hpp>

#include "planned_launch.hpp"

namespace sumfact::detail {

/// The kernel for the PointKernel with this `Number`. `Functions` evaluates the basis functions at
/// a coordinate, and is FixedFunctions or RunTimeFunctions.
template <int Number, class Functions>
struct PointTeamKernel {
  using Scalar = typename Functions::Scalar;

  Functions functions;
  PointPlan plan;
  PointWork<Scalar> work;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Scalar* const scratch = assume_shared(team_scratch<Scalar>(team, 0, plan.scratch_size()));
    run_at_points<Number>(team, {team.league_rank(), team.league_size()}, plan, functions, work,
                          scratch);
  }
};

/// Launches a kernel with the teams and the scratch memory that its plan asks for on these points.
template <int MinTeams = 0, class Scalar, class Exec, class Kernel>
void launch_at_points(const Exec& exec, const std::string& label, Flow flow, const PointPlan& plan,
                      const Cloud<Scalar>& cloud, const Kernel& kernel) {
  launch_planned<PointPlan::most_threads, MinTeams>(
      exec, label,
      {plan.teams(flow, cloud.size, cloud.elements), plan.threads, 0,
       plan.scratch_size() * sizeof(Scalar)},
      kernel);
}

/// The launch functions for one type of `Functions`, behind pointers that hide that type.
template <class Scalar, class Exec>
struct PointLaunches {
  using Launch = void (*)(const Exec&, const std::string& label, const PointTables<Scalar>&,
                          const PointPlan&, const PointWork<Scalar>&);

  int strip;  ///< The nodes along the first axis that one thread of a transpose sums.
  std::array<Launch, PointKernel::count> launches;  ///< Indexed by PointKernel::number().

  /// Instantiates all four kernels for `Functions`.
  template <class Functions>
  static PointLaunches of() {
    return {
        Functions::strip,
        {launch<0, Functions>, launch<1, Functions>, launch<2, Functions>, launch<3, Functions>}};
  }

  template <int Number, class Functions>
  static void launch(const Exec& exec, const std::string& label, const PointTables<Scalar>& tables,
                     const PointPlan& plan, const PointWork<Scalar>& work) {
    const auto functions = Functions::of(tables.shape, tables.entries.data(), tables.on_device);
    // With no bound, nvcc gives the gradient of 5 nodes on an axis 176 registers, and loses a
    // quarter of its speed.
    constexpr Flow flow = PointKernel::numbered(Number).flow;
    constexpr bool is_bounded =
        is_nvidia<Exec> && flow == Flow::forward && Functions::template fixed_count<0> == 5;
    launch_at_points<(is_bounded ? 2 : 0)>(
        exec, label, flow, plan, work.cloud,
        PointTeamKernel<Number, Functions>{functions, plan, work});
  }
};

using PointTeamRegistry =
    Registry<PointLaunches<float, ListedSpace>, PointLaunches<double, ListedSpace>>;

/// Returns the registry. CMake generates the definition from the shape list.
const PointTeamRegistry& listed_point_teams();

}  // namespace sumfact::detail
