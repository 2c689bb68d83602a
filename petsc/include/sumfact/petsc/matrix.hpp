// An Operator on the Vecs of all ranks.
//
// Such an operator must be made from the domains and the fields of spaces. It has one output, and
// at most one input that is not frozen. Constructors throw Error for any other.
#pragma once

#include <petscmat.h>

#include <sumfact/petsc/space.hpp>

namespace sumfact::detail {
class GlobalOperator;
}  // namespace sumfact::detail

namespace sumfact::petsc {

/// An operator that need not be linear, such as the residual of a nonlinear problem or the right
/// side of an explicit method. It reads its input at the fixed entries too, where the Dirichlet
/// data are, and its result is zero at those.
class Residual {
 public:
  /// From a space to itself.
  Residual(const AnySpace& space, const Operator<double>& residual);

  /// From the space `from` to the space `to`.
  Residual(const AnySpace& to, const AnySpace& from, const Operator<double>& residual);

  ///@{
  /// Moving copies, so that no residual is ever left empty.
  Residual(const Residual&) = default;
  Residual& operator=(const Residual&) = default;
  ~Residual() = default;
  ///@}

  /// Overwrites y. `x` is null for an operator with no input.
  void apply(Vec x, Vec y) const;

 private:
  std::shared_ptr<const detail::GlobalOperator> impl_;
};

/// A new Vec with the result of an operator that has no input, such as a force or a traction. It is
/// zero at the fixed entries.
Handle<Vec> load_vector(const AnySpace& space, const Operator<double>& load);

/// How a Matrix is kept.
enum class Storage {
  /// As a MATSHELL, which applies the operator to Vecs in place. If it is square, it also has
  /// `MatGetDiagonal` and `MatInvertBlockDiagonal`.
  none,

  /// As an AIJ matrix, on the GPU if there is one. With as many components as dimensions, it has
  /// the rigid motions as its near null space.
  assembled,
};

/// A linear operator as a Mat. The rows and the columns of fixed entries are zero, except that from
/// a space to itself they are those of the identity.
class Matrix {
 public:
  /// From a space to itself.
  Matrix(const AnySpace& space, const Operator<double>& linear, Storage storage = Storage::none);

  /// From the space of the columns to that of the rows, as for a block of a MATNEST.
  Matrix(const AnySpace& rows, const AnySpace& columns, const Operator<double>& linear,
         Storage storage = Storage::none);

  ///@{
  /// Moving copies, so that no matrix is ever left empty.
  Matrix(const Matrix&) = default;
  Matrix& operator=(const Matrix&) = default;
  ~Matrix() = default;
  ///@}

  /// The Mat, for any call of PETSc. A KSP that holds it keeps it alive.
  operator Mat() const { return mat_; }  // NOLINT(google-explicit-constructor)

  /// Call this after a state or other data of the operator have changed. It assembles again if
  /// need be, and has preconditioners set themselves up again.
  void update() const { update_(); }

 private:
  Handle<Mat> mat_;
  std::function<void()> update_;
};

}  // namespace sumfact::petsc
