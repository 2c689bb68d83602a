// A HIP block as the team of a kernel that both paths share.
#pragma once

#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

template <int Threads>
struct BlockTeam {
  __device__ __forceinline__ int team_rank() const {
    const int rank = static_cast<int>(threadIdx.x);
    __builtin_assume(rank >= 0 && rank < Threads);
    return rank;
  }

  __device__ __forceinline__ int team_size() const { return Threads; }
  __device__ __forceinline__ void team_barrier() const { __syncthreads(); }

  __device__ __forceinline__ League league() const {
    return {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x)};
  }
};

}  // namespace sumfact::hip::detail
