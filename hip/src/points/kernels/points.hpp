// The HIP entry point for the verbs at arbitrary points. The work is done by `run_at_points`, which
// the portable path runs too.
#pragma once

#include <sumfact/detail/kernels/points/kernel.hpp>

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// Runs one block's share of a verb. `Kernel` gives the types `Scalar` and `Functions`, and the
/// constants `number` (that of a PointKernel), `min_occupancy` and `plan`.
template <class Kernel>
__device__ __forceinline__ void run_point_block(const PointWork<typename Kernel::Scalar>& work,
                                                const typename Kernel::Functions& functions) {
  constexpr PointPlan plan = Kernel::plan;
  __shared__ Lds<typename Kernel::Scalar, plan.scratch_size()> tile;
  typename Kernel::Scalar* const scratch = tile;
  const BlockTeam<plan.threads> team{};
  run_at_points<Kernel::number>(team, team.league(), plan, functions, work, scratch);
}

}  // namespace sumfact::hip::detail

/// Defines the kernel `name`. It is a macro because a kernel that is compiled at run time needs C
/// linkage, which a template cannot have.
#define SUMFACT_POINT_KERNEL(name, Kernel)                                             \
  __global__ __launch_bounds__(Kernel::plan.threads, Kernel::min_occupancy) void name( \
      const SUMFACT_GRID_CONSTANT PointWork<Kernel::Scalar> work,                      \
      const SUMFACT_GRID_CONSTANT Kernel::Functions functions) {                       \
    run_point_block<Kernel>(work, functions);                                          \
  }
