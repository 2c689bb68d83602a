// Checks the kernels of a basis or an operator against an independent reference, for use in your
// own tests. See docs/checking.md.
#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/report.hpp>
#include <sumfact/tensor_basis.hpp>
#include <sumfact/vector_basis.hpp>

namespace sumfact {

template <class Scalar, class Exec>
class Operator;
template <class Scalar, class Exec>
class InverseMass;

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

/// Likewise checks a vector basis, on each path with the mappings that it chooses.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const VectorBasis<Scalar, Exec>& basis);

/// Applies an operator to seeded random vectors with the fused engines of both paths, and with
/// the unfused one on the path of its bases. It compares each entry of the result with the
/// reference. An engine overwrites vectors in LayoutRight, and adds to vectors in LayoutLeft. A sum
/// is checked term by term. Integrals, maxima and point data are compared too, and the operator's
/// own point data are not written.
///
/// Frozen inputs keep their own values. The others lie in [-1, 1], or else in the first of several
/// ranges on which the physics is finite. Entries at which it still is not are left out, and the
/// report says so. The check fails if that leaves nothing of an output, or if the physics gives
/// another result when it is called again.
///
/// It calls the physics several times at each point. It allocates, launches kernels and fences
/// `exec`, and the reference takes time in proportion to the elements.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const Operator<Scalar, Exec>& a);

/// The reference applies the mass matrix of each element to a seeded random vector, and each engine
/// must give that vector back. It takes `dx` from the geometry, which any operator's check covers.
template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const InverseMass<Scalar, Exec>& inverse);

}  // namespace sumfact
