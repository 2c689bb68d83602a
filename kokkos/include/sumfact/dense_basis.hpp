// A basis that is given by full matrices, for elements to which sum factorization does not apply.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/path.hpp>
#include <sumfact/quadrature.hpp>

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

  /// Takes reference points (point, dir), and gives the constructor's `interp` and `grad` there.
  using Tabulate = std::function<std::pair<std::vector<double>, std::vector<double>>(
      const std::vector<double>&)>;

  /// Makes a basis on a triangle or a tetrahedron, which serves faces too. The vertices lie at 0
  /// and at the unit vectors, and side k is opposite vertex k.
  ///
  /// Both rules have flat points (point, dir), and weights that sum to the measure of their
  /// simplex. That of `face_rule` has one dimension less, and its vertices go to those of a face's
  /// first side, ascending. Neither needs any symmetry. `tabulate` is called only before this
  /// returns.
  ///
  /// It throws as the constructor does, and std::invalid_argument unless `dim` is 2 or 3, and the
  /// rules and all tables are as described.
  static DenseBasis on_simplex(const Exec& exec, int dim, const Quadrature& cell_rule,
                               const Quadrature& face_rule, const Tabulate& tabulate,
                               Options options = {});

  ///@{
  /// Moving copies, so that no basis is ever left empty.
  DenseBasis(const DenseBasis&) = default;
  DenseBasis& operator=(const DenseBasis&) = default;
  ~DenseBasis() = default;
  ///@}

 private:
  explicit DenseBasis(const std::shared_ptr<const detail::BasisImpl<Scalar, Exec>>& impl)
      : BasisVerbs<Scalar, Exec>(impl) {}
};

}  // namespace sumfact
