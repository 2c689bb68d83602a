// Team sweeps as Kokkos kernels.
#pragma once

#include <any>
#include <string>
#include <vector>

#include <sumfact/detail/listing.hpp>

#include "portable/team_policy.hpp"
#include "portable/team_sweep.hpp"

namespace sumfact::detail {

template <class Sizes>
struct TeamKernel {
  using Scalar = typename Sizes::Scalar;

  Sizes sizes;
  Batch<Scalar> batch;
  int chunks;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int level = sizes.scratch_level();
    Scalar* const scratch = team_scratch<Scalar>(team, level, sizes.scratch_size());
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
    static_assert(sizeof(TeamKernel<Sizes>) <= most_functor_bytes);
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
