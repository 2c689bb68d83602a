// The verbs at points as Kokkos kernels.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <sumfact/detail/listing.hpp>
#include <sumfact/detail/points/kernel.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "portable/team_policy.hpp"

namespace sumfact::detail {

template <int Number, class Functions>
struct PointTeamKernel {
  using Scalar = typename Functions::Scalar;

  Functions functions;
  PointPlan plan;
  PointWork<Scalar> work;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Scalar* const scratch = assume_shared(team_scratch<Scalar>(team, 0, plan.scratch_size()));
    run_at_points<Number>(team, {team.league_rank(), team.league_size()}, plan, functions, work,
                          scratch);
  }
};

template <class Scalar, class Exec, class Kernel>
void launch_at_points(const Exec& exec, const std::string& label, Flow flow, const PointPlan& plan,
                      const Cloud<Scalar>& cloud, const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= most_functor_bytes);
  Kokkos::parallel_for(
      label,
      team_policy<Exec, 256>(exec, plan.teams(flow, cloud.places, cloud.elements), plan.threads, 0,
                             plan.scratch_size() * sizeof(Scalar)),
      kernel);
}

/// What a Listing holds.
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

namespace points {

const std::vector<Listing>& listings();

}  // namespace points
}  // namespace sumfact::detail
