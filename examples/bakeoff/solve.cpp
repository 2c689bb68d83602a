#include "solve.hpp"

#include "multigrid.hpp"
#include "vectors.hpp"

namespace bakeoff {

Outcome solve(const Settings& settings, std::ostream& progress) {
  progress << "BP" << settings.problem << ", degree " << settings.degree << ", " << settings.cells
           << "^3 cells, on " << Exec::name() << '\n';
  const Problem problem(settings.problem, settings.degree, settings.cells);
  const Vector u = zeros_like<double>(problem.load);
  Outcome outcome{.unknowns = static_cast<long long>(u.size())};

  Kokkos::fence();
  Kokkos::Timer timer;
  const System<double> system(problem, problem);
  CgSettings<double> cg{settings.tolerance, settings.max_iterations, {}, &progress};
  if (settings.preconditioner == Preconditioner::multigrid) {
    cg.precondition = std::bind_front(
        &Multigrid::precondition, std::make_shared<const Multigrid>(problem.with_fewer_points()));
  }
  Kokkos::fence();
  outcome.setup_seconds = timer.seconds();
  progress << "operator: " << system.a.describe() << '\n';

  timer.reset();
  const CgHistory history = conjugate_gradients(system, problem.load, u, cg);
  outcome.seconds = timer.seconds();
  outcome.iterations = static_cast<int>(history.steps.size());
  outcome.converged = history.converged;
  outcome.l2_error = l2_error(problem, u);
  return outcome;
}

}  // namespace bakeoff
