// The entry point of a fused operator on the HIP path. It holds the user's physics, so the user's
// file compiles it. Unlike a Kokkos team kernel it has static LDS, whose addresses are constants.
#pragma once

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// `Kernel` is one of the fused kernels, as sumfact/detail/operator/launch.hpp describes them.
// NOLINTBEGIN(performance-unnecessary-value-param): a kernel takes its arguments by value.
template <class Kernel>
__global__ __launch_bounds__(Kernel::threads, Kernel::min_teams) void run_operator(
    const SUMFACT_GRID_CONSTANT Kernel kernel, int first_team) {
  using Scalar = typename Kernel::Scalar;
  __shared__ Lds<Scalar, Kernel::scratch_size> tile;
  Scalar* const scratch = tile;
  const BlockTeam<Kernel::threads> team{};
  // In a loop that it cannot see to run once, nvcc makes the column kernel up to 18% faster on an
  // H200, and the dense kernel slower.
  const int turns = Kernel::is_faster_in_a_loop ? opaque_rank<max_grid_blocks>(1) : 1;
  SUMFACT_UNROLL_BY(1)
  for (int turn = 0; turn < turns; ++turn) {
    kernel(team, first_team + team.league().rank + turn, scratch);
    if (turn + 1 < turns) {
      team.team_barrier();
    }
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace sumfact::hip::detail
