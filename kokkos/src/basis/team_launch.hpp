// Launches the verbs of a tensor basis as Kokkos team kernels, and declares the registry of those
// that are specialized for a shape.
#pragma once

#include <string>

#include <sumfact/detail/registry.hpp>

#include "basis/chunk_tiles.hpp"
#include "planned_launch.hpp"

namespace sumfact::detail {

/// The kernel, in which each team runs a verb on one chunk of one group. `Sizes` is FixedSizes or
/// RunTimeSizes.
template <class Sizes>
struct TeamKernel {
  using Scalar = typename Sizes::Scalar;

  Sizes sizes;
  Batch<Scalar> batch;
  int chunks;  ///< The chunks in each group.

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int level = sizes.scratch_level();
    Scalar* const scratch = team_scratch<Scalar>(team, level, sizes.scratch_size());
    const int rank = team.league_rank();
    // Most batches have a single group, and the comparison spares them a division.
    const int group = rank < chunks ? 0 : quotient(rank, chunks);
    // Only a kernel whose plan is a constant knows at compile time that its scratch is shared
    // memory, and can tell the compiler so.
    const bool known_shared = Sizes::exact_team && level == 0 && sizes.scratch_size() > 0;
    ChunkTiles<Sizes, Team>(team, sizes, batch.chunk(group, rank - group * chunks, sizes.items()),
                            known_shared ? assume_shared(scratch) : scratch)
        .run();
  }
};

/// All that is needed to launch one verb of one basis in one Order. `function` hides the kernel's
/// type: it makes the FixedSizes or RunTimeSizes, and passes them to `run`.
template <class Scalar, class Exec>
struct TeamLaunch {
  using Function = void (*)(const TeamLaunch&, const Exec&, const std::string& label,
                            const Batch<Scalar>&);

  Function function = nullptr;
  TeamPlan plan{};
  TeamLayout layout{};                    ///< Only a kernel with run-time sizes reads it.
  const Scalar* host_tables = nullptr;    ///< The packed tables, to be passed by value.
  const Scalar* device_tables = nullptr;  ///< Their copy on the device, to be passed by address.

  /// Runs the verb on a batch, in as many launches as the limits of a grid require.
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

/// The launch functions of one shape, indexed by Order and then by Op. A listed shape has none for
/// a verb that only copies.
template <class Scalar, class Exec>
struct TeamFunctions {
  typename TeamLaunch<Scalar, Exec>::Function functions[2][num_contractions] = {};
};

using TeamRegistry =
    Registry<TeamFunctions<float, ListedSpace>, TeamFunctions<double, ListedSpace>>;

/// Returns the registry. CMake generates the definition from the shape list.
const TeamRegistry& listed_teams();

}  // namespace sumfact::detail
