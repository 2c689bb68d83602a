// The kernels that depend on no shape, and so are always compiled with the library.
#pragma once

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The threads of a block in each of them.
inline constexpr int plain_threads = 256;

/// Takes a Copy. Block (x, y) does chunk x of group y.
template <class Scalar>
KernelHandle copy_kernel();

/// Takes a PointWork, and sets its values to 1: the weights at arbitrary points.
template <class Scalar>
KernelHandle ones_kernel();

}  // namespace sumfact::hip::detail
