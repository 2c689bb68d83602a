// Presents a HIP thread block as a team (see TeamLike), so that the HIP path can run the kernels
// that it shares with the portable path.
#pragma once

#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// A one-dimensional block of exactly `Threads` threads. Since the size is a constant, the compiler
/// can resolve the bounds of loops over the team.
template <int Threads>
struct BlockTeam {
  __device__ __forceinline__ int team_rank() const {
    const int rank = static_cast<int>(threadIdx.x);
    __builtin_assume(rank >= 0 && rank < Threads);
    return rank;
  }

  __device__ __forceinline__ int team_size() const { return Threads; }
  __device__ __forceinline__ void team_barrier() const { __syncthreads(); }

  /// This block's number along the first dimension of the grid, and the blocks along it.
  __device__ __forceinline__ League league() const {
    return {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x)};
  }
};

}  // namespace sumfact::hip::detail
