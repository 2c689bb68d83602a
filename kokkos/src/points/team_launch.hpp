// The verbs at points as Kokkos kernels.
#pragma once

#include <array>
#include <string>

#include <sumfact/detail/kernels/points/kernel.hpp>
#include <sumfact/detail/points/tables.hpp>
#include <sumfact/detail/registry.hpp>

#include "planned_launch.hpp"

namespace sumfact::detail {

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

template <class Scalar, class Exec, class Kernel>
void launch_at_points(const Exec& exec, const std::string& label, Flow flow, const PointPlan& plan,
                      const Cloud<Scalar>& cloud, const Kernel& kernel) {
  launch_planned<PointPlan::most_threads>(exec, label,
                                          {plan.teams(flow, cloud.size, cloud.elements),
                                           plan.threads, 0, plan.scratch_size() * sizeof(Scalar)},
                                          kernel);
}

/// The kernels of one shape, by the number of their PointKernel.
template <class Scalar, class Exec>
struct PointLaunches {
  using Launch = void (*)(const Exec&, const std::string& label, const PointTables<Scalar>&,
                          const PointPlan&, const PointWork<Scalar>&);

  int strip;
  std::array<Launch, PointKernel::count> launches;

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
    launch_at_points(exec, label, PointKernel::numbered(Number).flow, plan, work.cloud,
                     PointTeamKernel<Number, Functions>{functions, plan, work});
  }
};

using PointTeamRegistry =
    Registry<PointLaunches<float, ListedSpace>, PointLaunches<double, ListedSpace>>;

const PointTeamRegistry& listed_point_teams();

}  // namespace sumfact::detail
