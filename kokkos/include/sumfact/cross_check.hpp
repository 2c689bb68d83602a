// Checks the kernels of a basis against each other and against an independent reference, for use in
// your own tests. See docs/checking.md.
#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/report.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// Runs every verb of a basis on seeded random data, with the basis's own kernels and with every
/// other path and mapping that can serve it. Each verb runs in LayoutRight and LayoutLeft, both
/// overwriting and adding, at the quadrature points and at Points and PaddedPoints. Each result is
/// compared with that of the basis's own kernel, and with the reference, which checks only a sample
/// of the items if the basis is large.
///
/// It allocates, launches kernels, fences `exec`, and may compile kernels. A wrong result is not
/// thrown but recorded in the report, as is a path or mapping that cannot run. Throws
/// std::invalid_argument for a bad setting in the environment.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const TensorBasis<Scalar, Exec>& basis);

/// Checks a dense basis in the same way. It has no verbs at arbitrary points, and the mappings of
/// the HIP path do not apply to it.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const DenseBasis<Scalar, Exec>& basis);

}  // namespace sumfact
