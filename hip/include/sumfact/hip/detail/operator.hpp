// The entry point of a fused operator on the HIP path. It holds the user's physics, so the user's
// file compiles it. Unlike those of a Kokkos team kernel, its addresses in LDS are constants.
#pragma once

#include <sumfact/hip/detail/block_team.hpp>
#include <sumfact/hip/detail/operator/plans.hpp>

namespace sumfact::hip::detail {

/// A launch gives a block its LDS only if the size is not a constant, or is more than may be
/// static.
template <class Kernel>
inline constexpr bool has_static_lds = Kernel::fixed_scratch_size > 0 &&
                                       Kernel::fixed_scratch_size *
                                               sizeof(typename Kernel::Scalar) <=
                                           Kernel::Gpu::architecture.block_lds;

template <class Kernel>
__device__ __forceinline__ typename Kernel::Scalar* lds_of() {
  using Scalar = typename Kernel::Scalar;
  if constexpr (has_static_lds<Kernel>) {
    __shared__ Lds<Scalar, Kernel::fixed_scratch_size> tile;
    return tile;
  } else {
    return static_cast<Scalar*>(dynamic_lds());
  }
}

/// `Kernel` is a FusedKernel.
// NOLINTBEGIN(performance-unnecessary-value-param): a kernel takes its arguments by value.
template <class Kernel>
__global__ __launch_bounds__(Kernel::threads, Kernel::min_teams) void run_operator(
    const SUMFACT_GRID_CONSTANT Kernel kernel, int first_team) {
  typename Kernel::Scalar* const scratch = lds_of<Kernel>();
  const BlockTeam<Kernel::threads> team{};
  const int rounds = Kernel::is_faster_in_a_loop ? opaque_rank<max_grid_blocks>(1) : 1;
  SUMFACT_UNROLL_BY(1)
  for (int round = 0; round < rounds; ++round) {
    kernel(team, first_team + team.league().rank + round, scratch);
    if (round + 1 < rounds) {
      team.team_barrier();
    }
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace sumfact::hip::detail
