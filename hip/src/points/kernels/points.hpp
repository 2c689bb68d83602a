// The entry point of a verb at points.
#pragma once

#include <sumfact/detail/kernels/points/kernel.hpp>

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// `Kernel` gives `Scalar`, `Functions`, `number`, `min_occupancy` and `plan`.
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

#define SUMFACT_POINT_KERNEL(name, Kernel)                                             \
  __global__ __launch_bounds__(Kernel::plan.threads, Kernel::min_occupancy) void name( \
      const SUMFACT_GRID_CONSTANT PointWork<Kernel::Scalar> work,                      \
      const SUMFACT_GRID_CONSTANT Kernel::Functions functions) {                       \
    run_point_block<Kernel>(work, functions);                                          \
  }
