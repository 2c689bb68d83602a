// The HIP entry point for the verbs of a dense basis. The matrix product itself is DenseProduct,
// which the portable path runs too.
#pragma once

#include <sumfact/detail/kernels/basis/dense.hpp>

#include <sumfact/hip/detail/block_team.hpp>

namespace sumfact::hip::detail {

/// Multiplies chunk blockIdx.x of group blockIdx.y by the column-major `matrix`. `Kernel` gives the
/// type `Scalar` and the constant DensePlan `plan`.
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

/// Defines the kernel `name`. It is a macro because a kernel that is compiled at run time needs C
/// linkage, which a template cannot have.
#define SUMFACT_DENSE_KERNEL(name, Kernel)                                            \
  __global__ __launch_bounds__(Kernel::plan.threads) void name(                       \
      const Batch<Kernel::Scalar> batch, const Kernel::Scalar* __restrict__ matrix) { \
    run_dense_block<Kernel>(batch, matrix);                                           \
  }
