// Laplace's equation on a square, with a Dirichlet condition on its left side, a Robin condition on
// its right side, and a Neumann condition on the other two.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Value = sumfact::Values<double, 2>;
using Flux = sumfact::Gradients<double, 2>;
using sumfact::field, sumfact::inputs, sumfact::outputs;

constexpr int degree = 3;
constexpr double alpha = 2;

KOKKOS_INLINE_FUNCTION double solution(const double* x) { return exp(x[0]) * sin(x[1]); }

/// The solution's derivative along the normal, and the right side of the Robin condition.
KOKKOS_INLINE_FUNCTION double g(const Site& at) {
  return exp(at.x[0]) * (sin(at.x[1]) * at.normal[0] + cos(at.x[1]) * at.normal[1]);
}
KOKKOS_INLINE_FUNCTION double h(const Site& at) { return g(at) + alpha * solution(at.x); }

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, degree);
  const sumfact::TensorBasis<double> basis(
      exec, 2, sumfact::lagrange({.nodes = degree + 1, .points = degree + 2}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const OnHost<bool*> is_fixed("is_fixed", square.unknowns());
  std::vector<double> data(square.unknowns());
  for (int unknown = 0; unknown < square.unknowns(); unknown += square.side) {
    is_fixed(unknown) = true;
    data[unknown] = solution(&square.positions(unknown, 0));
  }
  const sumfact::Restriction<> all(exec, square.indices, square.unknowns());
  const sumfact::Restriction<> free = all.constrained(exec, is_fixed);

  const auto neumann = mesh.boundary(exec, square.outer_sides({2, 3}));
  const auto robin = mesh.boundary(exec, square.outer_sides({1}));
  const auto w = outputs(field<Value>(basis, free));
  const auto load =
      make_operator(
          exec, neumann, inputs(), w, KOKKOS_LAMBDA(const Site& at, Value& v) { v = {g(at)}; }) +
      make_operator(
          exec, robin, inputs(), w, KOKKOS_LAMBDA(const Site& at, Value& v) { v = {h(at)}; });

  const auto a =
      make_operator(
          exec, mesh, inputs(field<Flux>(basis, all)), outputs(field<Flux>(basis, free)),
          KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; }) +
      make_operator(
          exec, robin, inputs(field<Value>(basis, all)), w,
          KOKKOS_LAMBDA(const Site&, const Value& u, Value& v) { v = {alpha * u.value[0]}; });

  const Vector x = vector_of(data);
  const Vector residual("residual", square.unknowns());
  const Vector b("b", square.unknowns());
  load.apply(exec, std::tie(), b);
  a.apply(exec, x, residual);
  Kokkos::parallel_for("residual", x.size(), Subtract{b, residual});
  const auto apply = [&](const Vector& in, const Vector& out) { a.apply(exec, in, out); };
  Kokkos::parallel_for("correct", x.size(), Subtract{solve(Matrix::symmetric, apply, residual), x});

  const auto squared_error = make_operator(
      exec, mesh, inputs(field<Value>(basis, all)), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& u, double& sum) {
        sum = pow(u.value[0] - solution(at.x), 2);
      });
  return {{"u", std::sqrt(result_of(squared_error, x)[0]), degree + 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
