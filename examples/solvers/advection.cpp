// Solves b . grad u + u = f, for a constant wind b, by the upwind discontinuous Galerkin method.
// The operator is a sum of three: on the cells, on the faces between them, and on the boundary.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Value = sumfact::Values<double, 2>;
using Test = sumfact::ValuesAndGradients<double, 2>;
using Both = sumfact::Sides<Value>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

constexpr double wind_x = 1;
constexpr double wind_y = 0.5;

KOKKOS_INLINE_FUNCTION double solution_at(const double* x) { return sin(2 * x[0] + 3 * x[1]); }

KOKKOS_INLINE_FUNCTION double source_at(const double* x) {
  return (2 * wind_x + 3 * wind_y) * cos(2 * x[0] + 3 * x[1]) + solution_at(x);
}

/// The wind out of the element.
KOKKOS_INLINE_FUNCTION double outflow(const Site& at) {
  return wind_x * at.normal[0] + wind_y * at.normal[1];
}

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, 2);
  const sumfact::TensorBasis<double> basis(exec, 2, sumfact::lagrange({.nodes = 3, .points = 4}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const auto between = mesh.interior(exec, square.pairs());
  const auto boundary = mesh.boundary(exec, square.outer_sides());
  const sumfact::Restriction<> all = square.own_unknowns();
  const auto value = field<Value>(basis, all);

  const auto in_cells = make_operator(
      exec, mesh, inputs(value), outputs(field<Test>(basis, all)),
      KOKKOS_LAMBDA(const Site&, const Value& u, Test& v) {
        v = {{u.value[0]}, {{-wind_x * u.value[0], -wind_y * u.value[0]}}};
      });
  const auto across = make_operator(
      exec, between, inputs(value), outputs(value),
      KOKKOS_LAMBDA(const Site& at, const Both& u, Both& v) {
        const double flux = outflow(at) * (outflow(at) > 0 ? u.minus : u.plus).value[0];
        v = {{{flux}}, {{-flux}}};
      });
  const auto leaving = make_operator(
      exec, boundary, inputs(value), outputs(value),
      KOKKOS_LAMBDA(const Site& at, const Value& u, Value& v) {
        v.value[0] = fmax(outflow(at), 0.0) * u.value[0];
      });
  const sumfact::Operator<double> advection = in_cells + across + leaving;

  // The load has the source, and what the wind brings in.
  const auto source = make_operator(
      exec, mesh, inputs(), outputs(value),
      KOKKOS_LAMBDA(const Site& at, Value& v) { v.value[0] = source_at(at.x); });
  const auto entering = make_operator(
      exec, boundary, inputs(), outputs(value), KOKKOS_LAMBDA(const Site& at, Value& v) {
        v.value[0] = fmax(-outflow(at), 0.0) * solution_at(at.x);
      });
  const Vector b("b", all.num_unknowns());
  (source + entering).apply(exec, std::tie(), b);
  const Vector x = solve(
      Matrix::unsymmetric,
      [&](const Vector& in, const Vector& out) { advection.apply(exec, in, out); }, b);

  const auto error = make_operator(
      exec, mesh, inputs(value), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& u, double& sum) {
        sum = pow(u.value[0] - solution_at(at.x), 2);
      });
  return {{"u", std::sqrt(result_of(error, x)[0]), 3}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
