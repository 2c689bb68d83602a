#include <sumfact/petsc/solvers.hpp>

#include "space.hpp"

namespace sumfact::petsc {
namespace {

/// The multigrid is made only if the user's options have not chosen another preconditioner.
void configure(KSP ksp, const OperatorFamily& family) {
  PC pc = nullptr;
  PetscBool is_shell = PETSC_FALSE;
  check(KSPGetPC(ksp, &pc));
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(pc), PCSHELL, &is_shell));
  if (is_shell) {
    set_multigrid(pc, family);
  }
}

void set_defaults(KSP ksp) {
  PC pc = nullptr;
  check(KSPSetTolerances(ksp, 1e-8, PETSC_DEFAULT, PETSC_DEFAULT, 1000));
  check(KSPGetPC(ksp, &pc));
  check(PCSetType(pc, PCSHELL));
}

/// A copy with zeros at the fixed entries, where a load would move the Dirichlet data.
Handle<Vec> free_part(const char* call, const AnySpace& space, Vec load) {
  const detail::PlexSpace& own = detail::PlexSpace::of(space);
  Handle<Vec> copy = space.vector();
  if (load != nullptr) {
    const auto entries = own.entries<detail::VecUse::overwrite>(call, copy);
    detail::together(own.comm(), [&] {
      Kokkos::deep_copy(own.exec(), entries.rows,
                        own.entries<detail::VecUse::read>(call, load).rows);
    });
    own.own_mask.fill_constrained(own.exec(), entries.rows, 0);
  }
  return copy;
}

}  // namespace

void set_function(SNES snes, const Residual& residual) {
  const auto evaluate = [](SNES /*snes*/, Vec x, Vec y, void* kept) {
    return detail::in_callback([&] { static_cast<const Residual*>(kept)->apply(x, y); });
  };
  check(SNESSetFunction(
      snes, nullptr, evaluate,
      detail::keep_with(snes, "sumfact_function", std::make_shared<Residual>(residual))));
}

LinearSolver::LinearSolver(const OperatorFamily& family)
    : LinearSolver(family, family.level(family.finest().options().degree).op) {}

LinearSolver::LinearSolver(const OperatorFamily& family, const Operator<double>& finest)
    : space_(family.finest()), matrix_(space_, finest), residual_(space_, finest) {
  const detail::QuietErrors quiet;
  check(KSPCreate(space_.mesh().comm(), ksp_.out()));
  check(KSPSetOperators(ksp_, matrix_, matrix_));
  set_defaults(ksp_);
  check(KSPSetFromOptions(ksp_));
  configure(ksp_, family);
  check(KSPSetUp(ksp_));
}

Convergence LinearSolver::solve(Vec load, Vec x) const {
  const detail::QuietErrors quiet;
  const Handle<Vec> defect = free_part("petsc::LinearSolver::solve", space_, load);
  const Handle<Vec> step = space_.vector();
  residual_.apply(x, step);
  check(VecAXPY(defect, -1, step));
  check(VecZeroEntries(step));
  check(KSPSolve(ksp_, defect, step));
  check(VecAXPY(x, 1, step));
  KSPConvergedReason reason{};
  PetscInt iterations = 0;
  check(KSPGetConvergedReason(ksp_, &reason));
  check(KSPGetIterationNumber(ksp_, &iterations));
  return {reason > 0, static_cast<int>(iterations), 1, KSPConvergedReasons[reason]};
}

NewtonSolver::NewtonSolver(const Operator<double>& residual, const State& state,
                           const OperatorFamily& jacobian)
    : space_(jacobian.finest()) {
  using Linearization = std::pair<State, Matrix>;
  const auto linearize = [](SNES /*snes*/, Vec x, Mat /*a*/, Mat /*p*/, void* kept) {
    return detail::in_callback([&] {
      const auto& [own_state, matrix] = *static_cast<const Linearization*>(kept);
      own_state.set(x);
      matrix.update();
    });
  };
  const Matrix matrix(space_, jacobian.level(space_.options().degree).op);
  const detail::QuietErrors quiet;
  KSP ksp = nullptr;
  check(SNESCreate(space_.mesh().comm(), snes_.out()));
  set_function(snes_, Residual(space_, residual));
  check(SNESSetJacobian(snes_, matrix, matrix, linearize,
                        detail::keep_with(snes_, "sumfact_jacobian",
                                          std::make_shared<Linearization>(state, matrix))));
  check(SNESGetKSP(snes_, &ksp));
  set_defaults(ksp);
  check(SNESSetFromOptions(snes_));
  configure(ksp, jacobian);
}

Convergence NewtonSolver::solve(Vec load, Vec x) const {
  const detail::QuietErrors quiet;
  check(SNESSolve(snes_, free_part("petsc::NewtonSolver::solve", space_, load), x));
  SNESConvergedReason reason{};
  PetscInt iterations = 0;
  PetscInt steps = 0;
  check(SNESGetConvergedReason(snes_, &reason));
  check(SNESGetLinearSolveIterations(snes_, &iterations));
  check(SNESGetIterationNumber(snes_, &steps));
  return {reason > 0, static_cast<int>(iterations), static_cast<int>(steps),
          SNESConvergedReasons[reason]};
}

}  // namespace sumfact::petsc
