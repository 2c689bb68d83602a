// Team sweeps as Kokkos kernels.
#pragma once

#include <algorithm>
#include <any>
#include <string>
#include <vector>

#include <sumfact/detail/listing.hpp>

#include "portable/team_sweep.hpp"
#include "spaces.hpp"

namespace sumfact::detail {

// The tests run a GPU's plans on hosts too, with several threads to a team where there are any.
#if defined(SUMFACT_GPU_PLANS_ON_HOSTS)
inline constexpr bool gpu_plans_on_hosts = true;
#else
inline constexpr bool gpu_plans_on_hosts = false;
#endif

template <class Exec>
inline constexpr TeamStyle style_of =
    !is_host<Exec>       ? (is_nvidia<Exec> ? nvidia_style : gpu_style)
    : gpu_plans_on_hosts ? TeamStyle{32, host_style.scratch_bytes, true}
                         : host_style;

template <class Exec>
int team_size(int planned) {
  // Three threads show a missing barrier as well as more would, and wait less for each other.
  return is_host<Exec> && planned > 1 ? std::min(3, Exec().concurrency()) : planned;
}

/// A league of teams, launched with the functor in the kernel's arguments. Through constant memory,
/// a launch would block the host and break stream capture.
template <class Exec, int MostThreads>
auto team_policy(const Exec& exec, int teams, int threads, int scratch_level = 0,
                 int scratch_bytes = 0) {
  Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<MostThreads>> policy(exec, teams,
                                                                     team_size<Exec>(threads));
  policy.set_scratch_size(scratch_level, Kokkos::PerTeam(scratch_bytes));
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

template <class Sizes>
struct TeamKernel {
  using Scalar = typename Sizes::Scalar;

  Sizes sizes;
  Batch<Scalar> batch;
  int chunks;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int level = sizes.scratch_level();
    auto* const scratch = static_cast<Scalar*>(
        team.team_scratch(level).get_shmem(sizes.scratch_size() * sizeof(Scalar)));
    const int rank = team.league_rank();
    const int group = rank < chunks ? 0 : quotient(rank, chunks);
    const bool known_shared = Sizes::exact_team && level == 0 && sizes.scratch_size() > 0;
    TeamSweep<Sizes, Team>(team, sizes, batch.chunk(group, rank - group * chunks, sizes.items()),
                           known_shared ? assume_shared(scratch) : scratch)
        .run();
  }
};

/// One verb of one basis, ready to launch.
template <class Scalar, class Exec>
struct TeamLaunch {
  using Function = void (*)(const TeamLaunch&, const Exec&, const std::string& label,
                            const Batch<Scalar>&);

  Function function = nullptr;
  TeamPlan plan{};
  const Scalar* host_tables = nullptr;
  const Scalar* device_tables = nullptr;

  template <class Sizes>
  void run(const Sizes& sizes, const Exec& exec, const std::string& label,
           const Batch<Scalar>& batch) const {
    static_assert(sizeof(TeamKernel<Sizes>) <= 3840, "Kokkos needs the rest of 4 KB of arguments");
    for_each_launch(batch, plan.items, 1, [&](const Batch<Scalar>& part, int chunks) {
      Kokkos::parallel_for(label,
                           team_policy<Exec, Sizes::most_threads>(
                               exec, chunks * static_cast<int>(part.groups), plan.threads,
                               plan.scratch_level, sizes.scratch_size() * sizeof(Scalar)),
                           TeamKernel<Sizes>{sizes, part, chunks});
    });
  }
};

/// What a Listing holds: a function by Order and Op, or null where a verb only copies.
template <class Scalar, class Exec>
struct TeamFunctions {
  typename TeamLaunch<Scalar, Exec>::Function functions[2][4] = {};
};

/// A host gains nothing by telling orders apart, so it has only the kernels for any strides.
template <class Exec>
constexpr Order team_order(Order order) {
  return style_of<Exec>.gpu() ? order : Order::items;
}

const std::vector<Listing>& listings();

}  // namespace sumfact::detail
