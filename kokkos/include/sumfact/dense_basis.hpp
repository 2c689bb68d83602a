// A basis that is given by full matrices, for elements to which sum factorization does not apply.
#pragma once

#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/path.hpp>

namespace sumfact {

/// A basis with no tensor structure, such as one on a simplex. It has the verbs of BasisVerbs, each
/// of which but `weights` is a matrix product. It has none at arbitrary points.
///
/// Like a TensorBasis, it is immutable and cheap to copy, and must be destroyed before Kokkos is
/// finalized.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class DenseBasis : public BasisVerbs<Scalar, Exec> {
 public:
  /// Makes a basis from the values `interp(point, node)` and the derivatives `grad(dir, point,
  /// node)` of its functions, both with the last index fastest. `weights` has one entry for each
  /// point, and so determines their number. All three are copied.
  ///
  /// Allocates, fences `exec`, and may compile kernels.
  ///
  /// Throws std::invalid_argument unless `dim` is 1 to 3, the sizes agree and are not zero, every
  /// number is finite as a `Scalar`, `grad` has at most 2^26 entries, and the options and the
  /// environment are valid. Throws Unavailable if a forced path cannot run, or if a mapping other
  /// than Mapping::team is forced.
  DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
             const std::vector<double>& grad, const std::vector<double>& weights,
             Options options = {});

  // Moving copies, so that no basis is ever left empty.
  DenseBasis(const DenseBasis&) = default;
  DenseBasis& operator=(const DenseBasis&) = default;
  ~DenseBasis() = default;
};

}  // namespace sumfact
