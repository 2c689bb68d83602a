#pragma once

#include <memory>
#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/point_verbs.hpp>
#include <sumfact/detail/verbs.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/path.hpp>

namespace sumfact {

/// A tensor product of 1D bases on [-1, 1]^dim. Nodes and points are numbered with the first axis
/// fastest. Its verbs are those of detail/verbs.hpp and detail/point_verbs.hpp.
///
/// A basis is immutable and cheap to copy, and serves any instance on the device that it was made
/// for. Like a View, it must be destroyed before Kokkos is finalized.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class TensorBasis : public detail::Verbs<Scalar, Exec>, public detail::PointVerbs<Scalar, Exec> {
  using AtQuadrature = detail::Verbs<Scalar, Exec>;
  using AtPoints = detail::PointVerbs<Scalar, Exec>;

 public:
  /// The same 1D basis on every axis. Allocates, fences `exec`, and may compile kernels. Throws
  /// std::invalid_argument past the limits, and Unavailable if a forced path cannot run.
  TensorBasis(const Exec& exec, int dim, const Basis1D& line, Options options = {});

  /// A 1D basis for each axis, likewise.
  TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options = {});

  // With no move, no basis is ever left empty.
  TensorBasis(const TensorBasis&) = default;
  TensorBasis& operator=(const TensorBasis&) = default;
  ~TensorBasis() = default;

  using AtPoints::describe, AtQuadrature::describe;
  using AtPoints::grad, AtQuadrature::grad;
  using AtPoints::grad_transpose, AtQuadrature::grad_transpose;
  using AtPoints::interp, AtQuadrature::interp;
  using AtPoints::interp_transpose, AtQuadrature::interp_transpose;
  using AtPoints::weights, AtQuadrature::weights;

  /// Throws std::invalid_argument unless 0 <= d < dim().
  const Basis1D& axis(int d) const;

  /// For the device functions of <sumfact/hip/element.hpp>, or for kernels of your own.
  DeviceTables<Scalar> device_tables() const;

 private:
  explicit TensorBasis(const std::shared_ptr<const detail::Parts<Scalar, Exec>>& parts);
};

/// Whether this build has `path` for the execution space. A particular basis may still need kernels
/// that cannot be compiled.
template <class Exec>
bool available(const Exec& exec, Path path);

}  // namespace sumfact
