// Solves -div grad u = f in the unit cube, with u = 0 on the boundary, on tetrahedra whose tables
// come from Basix.
#include <algorithm>
#include <array>

#include "basix_tables.hpp"
#include "study.hpp"

namespace examples {

using Site = sumfact::Site<double, 3>;
using Value = sumfact::Values<double, 3>;
using Flux = sumfact::Gradients<double, 3>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

constexpr int degree = 2;

KOKKOS_INLINE_FUNCTION double solution(const double* x) {
  return sin(pi * x[0]) * sin(pi * x[1]) * sin(pi * x[2]);
}

/// Each cell of a grid is cut into six tetrahedra, one for each order in which its axes lead from
/// the lowest corner to the highest. Half are mirrored. All nodes then lie on one finer grid.
struct Cube {
  Cube(int cells, const std::vector<double>& nodes)
      : side(cells * degree + 1),
        indices("indices", 6 * cells * cells * cells, nodes.size() / 3),
        coordinates("coordinates", indices.extent(0), 3, indices.extent(1)),
        on_boundary("on_boundary", side * side * side) {
    std::array axes{0, 1, 2};
    for (int e = 0; e < indices.extent_int(0); ++e) {
      const int cell[] = {e / 6 % cells, e / 6 / cells % cells, e / 6 / cells / cells};
      for (int node = 0; node < indices.extent_int(1); ++node) {
        std::array<int, 3> at{};
        double within = 0;
        for (int k = 2; k >= 0; --k) {
          within += nodes[3 * node + k];
          at[axes[k]] = static_cast<int>(std::lround(degree * (cell[axes[k]] + within)));
          coordinates(e, axes[k], node) = at[axes[k]] / (side - 1.0);
        }
        indices(e, node) = at[0] + side * (at[1] + side * at[2]);
        on_boundary(indices(e, node)) =
            std::any_of(at.begin(), at.end(), [&](int i) { return i % (side - 1) == 0; });
      }
      std::next_permutation(axes.begin(), axes.end());
    }
  }

  int side;
  OnHost<int**> indices;
  OnHost<double***> coordinates;
  OnHost<bool*> on_boundary;
};

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Tetrahedron tables = tabulate(degree, 2 * degree + 2);
  const Cube cube(cells, tables.nodes);
  const sumfact::DenseBasis<double> basis(exec, 3, tables.interp, tables.grad, tables.weights);
  const sumfact::Geometry<double, 3> mesh(exec, basis, cube.coordinates);
  const sumfact::Restriction<> all(exec, cube.indices, cube.on_boundary.extent_int(0));
  const sumfact::Restriction<> inner = all.constrained(exec, cube.on_boundary);

  const auto flux = field<Flux>(basis, inner);
  const auto laplace = make_operator(
      exec, mesh, inputs(flux), outputs(flux),
      KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; });
  std::cout << mesh.num_affine_elements() << " affine elements of " << mesh.num_elements() << ", "
            << laplace.describe() << '\n';

  const Vector b("b", all.num_unknowns());
  make_operator(
      exec, mesh, inputs(), outputs(field<Value>(basis, inner)),
      KOKKOS_LAMBDA(const Site& at, Value& v) { v.value[0] = 3 * pi * pi * solution(at.x); })
      .apply(exec, std::tie(), b);
  const Vector x = solve(
      Matrix::symmetric, [&](const Vector& in, const Vector& out) { laplace.apply(exec, in, out); },
      b);

  const auto squared_error = make_operator(
      exec, mesh, inputs(field<Value>(basis, all)), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& u, double& sum) {
        sum = pow(u.value[0] - solution(at.x), 2);
      });
  return {{"u", std::sqrt(result_of(squared_error, x)[0]), degree + 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
