// Team sweeps as Kokkos kernels.
#pragma once

#include <string>

#include <sumfact/detail/registry.hpp>

#include "basis/chunk_tiles.hpp"
#include "planned_launch.hpp"

namespace sumfact::detail {

template <class Sizes>
struct TeamKernel {
  using Scalar = typename Sizes::Scalar;

  Sizes sizes;
  Batch<Scalar> batch;
  int chunks;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int level = sizes.scratch_level();
    Scalar* const scratch = team_scratch<Scalar>(team, level, sizes.scratch_size());
    const int rank = team.league_rank();
    const int group = rank < chunks ? 0 : quotient(rank, chunks);
    const bool known_shared = Sizes::exact_team && level == 0 && sizes.scratch_size() > 0;
    ChunkTiles<Sizes, Team>(team, sizes, batch.chunk(group, rank - group * chunks, sizes.items()),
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
  TeamLayout layout{};
  const Scalar* host_tables = nullptr;
  const Scalar* device_tables = nullptr;

  template <class Sizes>
  void run(const Sizes& sizes, const Exec& exec, const std::string& label,
           const Batch<Scalar>& batch) const {
    for_each_launch(batch, plan.items, 1, [&](const Batch<Scalar>& part, int chunks) {
      launch_planned<Sizes::most_threads>(
          exec, label,
          {chunks * static_cast<int>(part.groups), plan.threads, plan.scratch_level,
           sizes.scratch_size() * sizeof(Scalar)},
          TeamKernel<Sizes>{sizes, part, chunks});
    });
  }
};

/// The kernels of one shape: a function by Order and Op, or null where a verb only copies.
template <class Scalar, class Exec>
struct TeamFunctions {
  typename TeamLaunch<Scalar, Exec>::Function functions[2][4] = {};
};

using TeamRegistry =
    Registry<TeamFunctions<float, ListedSpace>, TeamFunctions<double, ListedSpace>>;

const TeamRegistry& listed_teams();

}  // namespace sumfact::detail
