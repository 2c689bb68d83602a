// Runs Copy as a Kokkos team kernel. It serves the verbs that contract nothing: collocated
// interpolation and the quadrature weights.
#pragma once

#include <sumfact/detail/kernels/basis/copy.hpp>

#include "planned_launch.hpp"

namespace sumfact::detail {

/// The kernel, in which each team copies one chunk of one group.
template <class Scalar>
struct TeamCopy {
  /// The parts that a chunk is divided into. A GPU has a thread for each, while a smaller team
  /// loops over them.
  static constexpr int lanes = 256;

  Copy<Scalar> copy;
  int chunks;  ///< The chunks in each group.

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int group = quotient(team.league_rank(), chunks);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, lanes),
                         [&](int lane) { copy(group, team.league_rank() - group * chunks, lane); });
  }
};

/// Copies `item_size` entries of each item, in as many launches as the limits of a grid require.
template <class Scalar, class Exec>
void launch_team_copy(const Exec& exec, const std::string& label, const Batch<Scalar>& batch,
                      int item_size) {
  constexpr int lanes = TeamCopy<Scalar>::lanes;
  for_each_copy(batch, item_size, lanes, [&](const Copy<Scalar>& copy, int chunks) {
    const int teams = chunks * static_cast<int>(copy.batch.groups);
    launch_planned<lanes>(exec, label, {teams, lanes}, TeamCopy<Scalar>{copy, chunks});
  });
}

}  // namespace sumfact::detail
