// The kernels that depend on no shape, and so are always compiled with the library.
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

template <class Scalar>
KernelHandle copy_kernel() {
  return {address_of(copy<Scalar>)};
}

template <class Scalar>
KernelHandle ones_kernel() {
  return {address_of(ones<Scalar>)};
}

template KernelHandle copy_kernel<float>();
template KernelHandle copy_kernel<double>();
template KernelHandle ones_kernel<float>();
template KernelHandle ones_kernel<double>();

}  // namespace sumfact::hip::detail
