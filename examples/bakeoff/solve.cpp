#include "solve.hpp"

#include <cmath>

#include "problem.hpp"

namespace bakeoff {

/// The sum of `term(unknown, comp)` over a vector like `shape`.
template <class Term>
double sum_over(const Vector& shape, const Term& term) {
  const int components = shape.extent_int(1);
  double total = 0;
  Kokkos::parallel_reduce(
      "bakeoff::cg", shape.extent(0),
      KOKKOS_LAMBDA(int i, double& sum) {
        for (int c = 0; c < components; ++c) {
          sum += term(i, c);
        }
      },
      total);
  return total;
}

/// Zero where the solution is prescribed, which keeps every search direction at zero there.
Kokkos::View<double*> jacobi(const Problem& problem) {
  Kokkos::View<double*> inverse = diagonal_of(problem);
  const auto on_boundary = problem.mesh.on_boundary;
  const bool prescribed = !problem.mass;
  Kokkos::parallel_for(
      "bakeoff::jacobi", inverse.size(),
      KOKKOS_LAMBDA(int i) { inverse(i) = prescribed && on_boundary(i) ? 0 : 1 / inverse(i); });
  return inverse;
}

/// Starts from u = 0, and turns the load into the residual.
Outcome conjugate_gradients(const Problem& problem, const Vector& u, const Settings& settings,
                            std::ostream& progress) {
  const sumfact::Operator<double> a = make_operator(problem);
  progress << "operator: " << a.describe() << '\n';
  const Kokkos::View<double*> m = jacobi(problem);
  const Vector r = problem.load;
  const Vector p("p", u.extent(0), u.extent(1));
  const Vector ap("ap", u.extent(0), u.extent(1));

  const double first = sum_over(
      u, KOKKOS_LAMBDA(int i, int c) { return r(i, c) * m(i) * r(i, c); });
  const double goal = settings.tolerance * settings.tolerance * first;
  double residual = first;
  double beta = 0;
  Outcome outcome{.unknowns = static_cast<long long>(u.size())};
  const Kokkos::Timer timer;
  while (residual > goal && outcome.iterations < settings.max_iterations) {
    Kokkos::parallel_for(
        "bakeoff::cg", u.extent(0), KOKKOS_LAMBDA(int i) {
          for (int c = 0; c < p.extent_int(1); ++c) {
            p(i, c) = m(i) * r(i, c) + beta * p(i, c);
          }
        });
    a.apply(Exec(), p, ap);
    const double alpha =
        residual / sum_over(
                       u, KOKKOS_LAMBDA(int i, int c) { return p(i, c) * ap(i, c); });
    const double next = sum_over(
        u, KOKKOS_LAMBDA(int i, int c) {
          u(i, c) += alpha * p(i, c);
          r(i, c) -= alpha * ap(i, c);
          return r(i, c) * m(i) * r(i, c);
        });
    beta = next / residual;
    residual = next;
    if (++outcome.iterations % 25 == 0) {
      progress << "iteration " << outcome.iterations << ": residual " << std::sqrt(residual / first)
               << '\n';
    }
  }
  outcome.seconds = timer.seconds();
  outcome.converged = residual <= goal;
  return outcome;
}

Outcome solve(const Settings& settings, std::ostream& progress) {
  progress << "BP" << settings.problem << ", degree " << settings.degree << ", " << settings.cells
           << "^3 cells, on " << Exec::name() << '\n';
  const Problem problem(settings.problem, settings.degree, settings.cells);
  const Vector u("u", problem.mesh.unknowns(), problem.components);
  Outcome outcome = conjugate_gradients(problem, u, settings, progress);
  outcome.l2_error = l2_error(problem, u);
  return outcome;
}

}  // namespace bakeoff
