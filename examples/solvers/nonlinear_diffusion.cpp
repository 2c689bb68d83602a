// Solves -div((1 + u^2) grad u) = f by Newton's method, with u = sin(2 x + y) on the boundary.
#include <stdexcept>

#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Value = sumfact::Values<double, 2>;
using Flux = sumfact::Gradients<double, 2>;
using Both = sumfact::ValuesAndGradients<double, 2>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

constexpr int degree = 3;
using Sizes = sumfact::Sizes<degree + 1, degree + 2>;

KOKKOS_INLINE_FUNCTION double solution(const double* x) { return sin(2 * x[0] + x[1]); }

/// The f that has this solution.
KOKKOS_INLINE_FUNCTION double source(const double* x) {
  const double u = solution(x);
  return 5 * u * (3 * u * u - 1);
}

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, degree);
  const sumfact::TensorBasis<double> basis(
      exec, 2, sumfact::lagrange({.nodes = Sizes::nodes, .points = Sizes::points}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const sumfact::Restriction<> all(exec, square.indices, square.unknowns());
  const sumfact::Restriction<> inner = all.constrained(exec, square.on_boundary);

  // The first guess has the boundary's values, and no step of Newton's changes those.
  std::vector<double> exact(square.unknowns());
  for (int unknown = 0; unknown < square.unknowns(); ++unknown) {
    exact[unknown] = solution(&square.positions(unknown, 0));
  }
  const Vector x("x", square.unknowns());
  inner.copy_constrained(exec, vector_of(exact), x);

  // The residual reads the boundary's values, and has no equations for them.
  const auto state = field<Both, Sizes>(basis, all);
  const auto change = field<Both, Sizes>(basis, inner);
  const auto residual = make_operator(
      exec, mesh, inputs(state), outputs(change),
      KOKKOS_LAMBDA(const Site& at, const Both& u, Both& v) {
        v.value[0] = -source(at.x);
        for (int d = 0; d < 2; ++d) {
          v.grad[0][d] = (1 + u.value[0] * u.value[0]) * u.grad[0][d];
        }
      });
  const auto jacobian = make_operator(
      exec, mesh, inputs(change, sumfact::frozen(state, x)),
      outputs(field<Flux, Sizes>(basis, inner)),
      KOKKOS_LAMBDA(const Site&, const Both& du, const Both& u, Flux& v) {
        for (int d = 0; d < 2; ++d) {
          v.grad[0][d] = (1 + u.value[0] * u.value[0]) * du.grad[0][d] +
                         2 * u.value[0] * du.value[0] * u.grad[0][d];
        }
      });

  const Vector r("r", square.unknowns());
  for (int step = 0;; ++step) {
    residual.apply(exec, x, r);
    const std::vector<double> entries = entries_of(r);
    const double norm =
        std::sqrt(std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.0));
    std::cout << cells << " cells, step " << step << ": residual " << norm << '\n';
    if (norm < 1e-11) {
      break;
    }
    if (step == 8) {
      throw std::runtime_error("Newton's method should have converged by now");
    }
    const Vector dx = solve(
        Matrix::unsymmetric,
        [&](const Vector& in, const Vector& out) { jacobian.apply(exec, in, out); }, r);
    Kokkos::parallel_for(
        "newton", x.size(), KOKKOS_LAMBDA(int n) { x(n) -= dx(n); });
  }

  const auto value = field<Value>(basis, all);
  const auto squared_error = make_operator(
      exec, mesh, inputs(value), outputs(value),
      KOKKOS_LAMBDA(const Site& at, const Value& u, Value& v) {
        v.value[0] = (u.value[0] - solution(at.x)) * (u.value[0] - solution(at.x));
      });
  return {{"u", std::sqrt(integral(squared_error, x)), degree + 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
