// The kernels that were compiled with the library.
#pragma once

#include <sumfact/detail/registry.hpp>

#include "basis/kernels/spec.hpp"
#include "runtime/architecture.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The kernels of one listed shape for one architecture. A verb that only copies has none.
template <class Scalar>
struct BuiltKernels {
  Architecture architecture;
  KernelHandle kernels[2][4];  ///< By Order and Op.
};

using BuiltRegistry = Registry<BuiltKernels<float>, BuiltKernels<double>>;

const BuiltRegistry& listed_kernels();

}  // namespace sumfact::hip::detail
