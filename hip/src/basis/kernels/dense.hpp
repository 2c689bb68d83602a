// The entry point of a dense basis's verb.
#pragma once

#include <sumfact/detail/kernels/basis/dense.hpp>

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// `Kernel` gives `Scalar` and `plan`. A block takes chunk blockIdx.x of group blockIdx.y.
template <class Kernel, class Scalar>
__device__ __forceinline__ void run_dense_block(const Batch<Scalar>& batch, const Scalar* matrix) {
  constexpr DensePlan plan = Kernel::plan;
  using Team = BlockTeam<plan.threads>;
  __shared__ Lds<Scalar, plan.scratch_size()> tile;
  const Team team{};
  DenseProduct<plan.band, Team, Scalar>(team, plan, matrix,
                                        batch.chunk(blockIdx.y, blockIdx.x, plan.items()), tile)
      .run();
}

}  // namespace sumfact::hip::detail

#define SUMFACT_DENSE_KERNEL(name, Kernel)                                            \
  __global__ __launch_bounds__(Kernel::plan.threads) void name(                       \
      const Batch<Kernel::Scalar> batch, const Kernel::Scalar* __restrict__ matrix) { \
    run_dense_block<Kernel>(batch, matrix);                                           \
  }
