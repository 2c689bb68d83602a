// The entry point of a fused operator on the HIP path. It holds the user's physics, so the user's
// file compiles it. Unlike those of a Kokkos team kernel, its addresses in LDS are constants.
#pragma once

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// A launch gives a block its LDS only if the size is not a constant, or is more than may be
/// static.
template <class Kernel>
inline constexpr bool has_static_lds =
    Kernel::fixed_scratch_size > 0 &&
    Kernel::fixed_scratch_size * sizeof(typename Kernel::Scalar) <= most_static_lds_bytes;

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

/// `Kernel` is one of the fused kernels, as sumfact/detail/operator/launch.hpp describes them.
// NOLINTBEGIN(performance-unnecessary-value-param): a kernel takes its arguments by value.
template <class Kernel>
__global__ __launch_bounds__(Kernel::threads, Kernel::min_teams) void run_operator(
    const SUMFACT_GRID_CONSTANT Kernel kernel, int first_team) {
  typename Kernel::Scalar* const scratch = lds_of<Kernel>();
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
