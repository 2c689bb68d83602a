// A p-multigrid, and KSP and SNES with that already in place. PETSc's options, such as
// `-ksp_monitor` or `-mg_levels_ksp_max_it`, apply to them all.
#pragma once

#include <petscsnes.h>

#include <sumfact/petsc/matrix.hpp>
#include <sumfact/petsc/state.hpp>

namespace sumfact::petsc {

/// A linear operator that can be made at any degree, as the levels of a multigrid need.
class OperatorFamily {
 public:
  /// `make(const Space<Dim>&)` returns the Operator on that space. It is copied, and called with
  /// `finest` and with spaces like it of lower degrees.
  template <int Dim, class Make>
  OperatorFamily(const Space<Dim>& finest, const Make& make)
      : finest_(finest), level_([=](int degree) {
          SpaceOptions options = finest.options();
          options.degree = degree;
          const auto space =
              degree == finest.options().degree ? finest : Space<Dim>(finest.mesh(), options);
          return Level{space, make(space)};
        }) {}

  /// One member of the family.
  struct Level {
    AnySpace space;       ///< Like the finest, but for its degree.
    Operator<double> op;  ///< What `make` gives on it.
  };

  const AnySpace& finest() const { return finest_; }        ///< The space that it was made with.
  Level level(int degree) const { return level_(degree); }  ///< Makes a member.

 private:
  AnySpace finest_;
  std::function<Level(int)> level_;
};

/// Makes a PC a p-multigrid for the Matrix of a family's finest member. It halves the degree down
/// to 1, smooths by Chebyshev's iteration on the diagonal, and hands the assembled matrix of degree
/// 1 to PETSc's algebraic multigrid. When that Matrix is updated, so are all levels.
void set_multigrid(PC pc, const OperatorFamily& family);

/// Makes a Residual the function of a SNES.
void set_function(SNES snes, const Residual& residual);

/// How a solve has ended.
struct [[nodiscard]] Convergence {
  bool converged;      ///< If not, x is no solution.
  int iterations;      ///< Of the Krylov method, over all steps of Newton's.
  int steps;           ///< Of Newton's method. A linear solve counts as 1.
  const char* reason;  ///< PETSc's name for why it has ended, such as "DIVERGED_LINE_SEARCH".
};

/// GMRES with the p-multigrid, to a relative tolerance of 1e-8.
class LinearSolver {
 public:
  /// The arguments are those of an OperatorFamily. It sets all levels up, and throws Error.
  template <int Dim, class Make>
  LinearSolver(const Space<Dim>& space, const Make& make)
      : LinearSolver(OperatorFamily(space, make)) {}

  /// Solves A x = load at the entries that are not fixed. `x` comes with the Dirichlet data, which
  /// it keeps, and elsewhere with a first guess.
  Convergence solve(Vec load, Vec x) const;

  KSP ksp() const { return ksp_; }                  ///< For another method or tolerance.
  const Matrix& matrix() const { return matrix_; }  ///< For its `update`.

 private:
  explicit LinearSolver(const OperatorFamily& family);
  LinearSolver(const OperatorFamily& family, const Operator<double>& finest);

  AnySpace space_;
  Matrix matrix_;
  Residual residual_;
  Handle<KSP> ksp_;
};

/// Newton's method with a line search, and GMRES with the p-multigrid for each step.
class NewtonSolver {
 public:
  /// `make_jacobian` is as in an OperatorFamily, and binds the operator to `state.on(its space)`.
  /// It must have a term for each of the residual's, on the cells and the boundary alike. The
  /// solver sets that state before each step. Throws Error.
  template <int Dim, class Make>
  NewtonSolver(const Space<Dim>& space, const Operator<double>& residual, const State& state,
               const Make& make_jacobian)
      : NewtonSolver(residual, state, OperatorFamily(space, make_jacobian)) {}

  /// Solves residual(x) = load at the entries that are not fixed. `load` may be null for zero, and
  /// `x` is as in a LinearSolver.
  Convergence solve(Vec load, Vec x) const;

  SNES snes() const { return snes_; }  ///< For another method or tolerance.

 private:
  NewtonSolver(const Operator<double>& residual, const State& state,
               const OperatorFamily& jacobian);

  AnySpace space_;
  Handle<SNES> snes_;
};

}  // namespace sumfact::petsc
