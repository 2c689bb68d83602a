#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/report.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// Runs every verb of a basis on seeded random data: as the basis is, and on every other path and
/// mapping that can serve it, in two layouts, with both updates, and at both kinds of points. Each
/// result is compared with the first, and with the reference on a sample of elements.
///
/// Allocates, fences `exec`, and may compile kernels. A wrong result is reported, not thrown.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const TensorBasis<Scalar, Exec>& basis);

/// Likewise, but a dense basis has no mappings and no arbitrary points.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const DenseBasis<Scalar, Exec>& basis);

}  // namespace sumfact
