// The registry of the HIP kernels that are compiled with the library, for the shapes in
// SUMFACT_SHAPES.
#pragma once

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/registry.hpp>

#include "basis/kernels/spec.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The kernels of one listed shape for one architecture. A verb that only copies has none.
template <class Scalar>
struct BuiltKernels {
  Architecture architecture;
  KernelHandle kernels[2][num_contractions];  ///< Indexed by Order, then by Op.
};

using BuiltRegistry = Registry<BuiltKernels<float>, BuiltKernels<double>>;

/// Returns the registry. CMake generates the definition from the shape list.
const BuiltRegistry& listed_kernels();

}  // namespace sumfact::hip::detail
