// The kernels that depend on no shape, and so are always compiled with the library.
#include <sumfact/detail/kernels/basis/bands.hpp>
#include <sumfact/detail/kernels/basis/copy.hpp>
#include <sumfact/detail/kernels/points/evaluate.hpp>

#include <sumfact/hip/detail/block_team.hpp>
#include "plain_kernels.hpp"

namespace sumfact::hip::detail {

/// Runs the verbs that contract nothing: collocated interpolation and the quadrature weights.
template <class Scalar>
__global__ __launch_bounds__(plain_threads) void copy(const Copy<Scalar> work) {
  work(blockIdx.y, blockIdx.x, static_cast<int>(threadIdx.x));
}

/// Writes the weights at arbitrary points, which are all 1.
template <class Scalar>
__global__ __launch_bounds__(plain_threads) void ones(const PointWork<Scalar> work) {
  const BlockTeam<plain_threads> team{};
  fill_ones(team, team.league(), plain_threads, work);
}

/// A block whose size is known only at its launch.
struct AnyBlockTeam {
  BlockTeam<BandPlan::most_threads> largest;
  int size;

  __device__ __forceinline__ int team_rank() const { return largest.team_rank(); }
  __device__ __forceinline__ int team_size() const { return size; }
  __device__ __forceinline__ void team_barrier() const { largest.team_barrier(); }
};

/// Runs the verbs of elements that are too large for the lines mapping.
template <class Scalar>
__global__ __launch_bounds__(BandPlan::most_threads, resident_band_teams<max_axis_size>) void bands(
    const SUMFACT_GRID_CONSTANT BandWork<Scalar> work) {
  work.template run<max_axis_size>(AnyBlockTeam{{}, work.plan.threads},
                                   static_cast<int>(blockIdx.x),
                                   static_cast<Scalar*>(dynamic_lds()));
}

template <class Scalar>
KernelHandle band_kernel() {
  return {address_of(bands<Scalar>)};
}

template <class Scalar>
KernelHandle copy_kernel() {
  return {address_of(copy<Scalar>)};
}

template <class Scalar>
KernelHandle ones_kernel() {
  return {address_of(ones<Scalar>)};
}

template KernelHandle band_kernel<float>();
template KernelHandle band_kernel<double>();
template KernelHandle copy_kernel<float>();
template KernelHandle copy_kernel<double>();
template KernelHandle ones_kernel<float>();
template KernelHandle ones_kernel<double>();

}  // namespace sumfact::hip::detail
