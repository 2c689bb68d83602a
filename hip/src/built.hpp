// The kernels that were compiled with the library.
#pragma once

#include <vector>

#include <sumfact/detail/listing.hpp>

#include "architecture.hpp"
#include "kernels/spec.hpp"
#include "runtime.hpp"

namespace sumfact::hip::detail {

/// What a Listing holds. Verbs that only copy have no kernel.
struct BuiltKernels {
  Architecture architecture;
  int scalar_bytes;
  KernelHandle kernels[2][4];  ///< By Order and Op.
};

const std::vector<Listing>& listings();

inline constexpr int copy_threads = 256;

/// Takes a Copy. Block (x, y) does chunk x of group y.
template <class Scalar>
KernelHandle copy_kernel();

/// Takes a PointWork, and as many threads.
template <class Scalar>
KernelHandle ones_kernel();

}  // namespace sumfact::hip::detail
