// Solves the definite Maxwell problem, curl curl E + E = f with no tangential E on the boundary, in
// Nedelec elements.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Electric = sumfact::VectorsAndCurls<double, 2>;
using Current = sumfact::Vectors<double, 2>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

constexpr int degree = 3;

KOKKOS_INLINE_FUNCTION double solution_at(const double* x, int d) { return sin(pi * x[1 - d]); }
KOKKOS_INLINE_FUNCTION double curl_at(const double* x) {
  return pi * (cos(pi * x[0]) - cos(pi * x[1]));
}

/// Each direction has a grid of unknowns, which neighbours share across that direction and not
/// along it. All elements here are turned alike. Where they are not, `with_signs` reverses an edge.
sumfact::Restriction<> number_edges(int cells) {
  const int along = cells * degree;
  const int across = along + 1;
  const OnHost<int**> indices("indices", cells * cells, 2 * degree * (degree + 1));
  const OnHost<bool*> is_tangential("is_tangential", 2 * along * across);
  for (int e = 0; e < cells * cells; ++e) {
    int node = 0;
    for (int d = 0; d < 2; ++d) {
      const int width = d == 0 ? degree : degree + 1;
      for (int k = 0; k < degree * (degree + 1); ++k) {
        const int at[] = {e % cells * degree + k % width, e / cells * degree + k / width};
        const int unknown = indices(e, node++) = (d * across + at[1 - d]) * along + at[d];
        is_tangential(unknown) = at[1 - d] % along == 0;
      }
    }
  }
  return sumfact::Restriction<>(Exec(), indices, std::ssize(is_tangential))
      .constrained(Exec(), is_tangential);
}

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, degree);
  const auto closed = sumfact::lagrange({.nodes = degree + 1, .points = degree + 2});
  const auto open =
      sumfact::lagrange({.nodes = degree, .points = degree + 2, .node_rule = sumfact::Rule::gauss});
  const sumfact::TensorBasis<double> shape(exec, 2, closed);
  const sumfact::Geometry<double, 2> mesh(exec, shape, square.coordinates);
  const auto nedelec = sumfact::VectorBasis<double>::nedelec(exec, 2, closed, open);
  const sumfact::Restriction<> edges = number_edges(cells);
  const auto electric = field<Electric>(nedelec, edges);

  const auto maxwell = make_operator(
      exec, mesh, inputs(electric), outputs(electric),
      KOKKOS_LAMBDA(const Site&, const Electric& u, Electric& v) { v = u; });
  std::cout << maxwell.describe() << '\n';
  const auto load = make_operator(
      exec, mesh, inputs(), outputs(field<Current>(nedelec, edges)),
      KOKKOS_LAMBDA(const Site& at, Current& v) {
        for (int d = 0; d < 2; ++d) {
          v.value[d] = (1 + pi * pi) * solution_at(at.x, d);
        }
      });
  const Vector b("b", edges.num_unknowns());
  load.apply(exec, std::tie(), b);
  const Vector x = solve(
      Matrix::symmetric, [&](const Vector& in, const Vector& out) { maxwell.apply(exec, in, out); },
      b);

  const auto squared_errors = make_operator(
      exec, mesh, inputs(electric), outputs(sumfact::integral<sumfact::Tensor<double, 2>>()),
      KOKKOS_LAMBDA(const Site& at, const Electric& u, sumfact::Tensor<double, 2>& sums) {
        sums[0] =
            pow(u.value[0] - solution_at(at.x, 0), 2) + pow(u.value[1] - solution_at(at.x, 1), 2);
        sums[1] = pow(u.curl[0] - curl_at(at.x), 2);
      });
  const std::vector<double> squares = result_of(squared_errors, x);
  return {{"E", std::sqrt(squares[0]), degree}, {"curl E", std::sqrt(squares[1]), degree}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
