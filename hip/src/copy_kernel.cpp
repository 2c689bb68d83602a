#include <sumfact/detail/copy.hpp>
#include <sumfact/hip/detail/vendor.hpp>

#include "built.hpp"

namespace sumfact::hip::detail {

template <class Scalar>
__global__ __launch_bounds__(copy_threads) void copy(const Copy<Scalar> work) {
  work(blockIdx.y, blockIdx.x, static_cast<int>(threadIdx.x));
}

template <class Scalar>
KernelHandle copy_kernel() {
  return {address_of(copy<Scalar>)};
}

template KernelHandle copy_kernel<float>();
template KernelHandle copy_kernel<double>();

}  // namespace sumfact::hip::detail
