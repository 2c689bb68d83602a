// The kernels that depend on no shape, and so are always compiled with the library.
#pragma once

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The threads of a block that copies or fills.
inline constexpr int plain_threads = 256;

/// Takes a Copy. Block (x, y) does chunk x of group y.
template <class Scalar>
KernelHandle copy_kernel();

/// Takes a BandWork, with as many threads and as much LDS as its plan says.
template <class Scalar>
KernelHandle band_kernel();

/// Takes a PointWork, and sets its values to 1: the weights at arbitrary points.
template <class Scalar>
KernelHandle ones_kernel();

}  // namespace sumfact::hip::detail
