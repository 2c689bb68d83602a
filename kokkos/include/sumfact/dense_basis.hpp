#pragma once

#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/path.hpp>

namespace sumfact {

/// A basis with no tensor structure, such as a simplex's. Its verbs are those of BasisVerbs.
/// Like a TensorBasis, it is immutable, cheap to copy, and must not outlive Kokkos.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class DenseBasis : public BasisVerbs<Scalar, Exec> {
 public:
  /// `interp` is (point, node) and `grad` (dir, point, node), both row-major, and `weights` has one
  /// entry for each point. Allocates, fences `exec`, and may compile kernels. Throws
  /// std::invalid_argument unless dim is 1 to 3, the sizes agree, all numbers are finite and `grad`
  /// has at most 2^26 of them. Throws Unavailable if a forced path cannot run.
  DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
             const std::vector<double>& grad, const std::vector<double>& weights,
             Options options = {});

  // With no move, no basis is ever left empty.
  DenseBasis(const DenseBasis&) = default;
  DenseBasis& operator=(const DenseBasis&) = default;
  ~DenseBasis() = default;
};

}  // namespace sumfact
