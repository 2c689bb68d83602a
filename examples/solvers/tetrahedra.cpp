// Solves -div grad u = f in the unit cube, with u = 0 on the boundary, on tetrahedra whose tables
// come from Basix. It does so with continuous elements, and by the interior penalty method.
#include <algorithm>
#include <array>
#include <map>

#include "basix_tables.hpp"
#include "study.hpp"

namespace examples {

using Site = sumfact::Site<double, 3>;
using Value = sumfact::Values<double, 3>;
using Flux = sumfact::Gradients<double, 3>;
using Trace = sumfact::ValuesAndGradients<double, 3>;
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

  /// The rows of the sides that `count` elements have: 1 on the boundary, and 2 inside. The first
  /// four nodes are the vertices, and side k is opposite vertex k.
  OnHost<int**> faces(std::size_t count) const {
    std::map<std::vector<int>, std::vector<int>> by_vertices;
    for (int k = 0; k < 4 * indices.extent_int(0); ++k) {
      std::vector<int> vertices(&indices(k / 4, 0), &indices(k / 4, 0) + 4);
      vertices.erase(vertices.begin() + k % 4);
      std::ranges::sort(vertices);
      by_vertices[vertices].insert(by_vertices[vertices].end(), {k / 4, k % 4});
    }
    std::erase_if(by_vertices, [=](const auto& face) { return face.second.size() != 2 * count; });
    const OnHost<int**> rows("faces", by_vertices.size(), 2 * count);
    int* next = rows.data();
    for (const auto& [vertices, row] : by_vertices) {
      next = std::ranges::copy(row, next).out;
    }
    return rows;
  }

  int side;
  OnHost<int**> indices;
  OnHost<double***> coordinates;
  OnHost<bool*> on_boundary;
};

/// The terms on faces of the symmetric interior penalty method.
struct Penalty {
  double weight;

  KOKKOS_FUNCTION void operator()(const Site& at, const Trace& u, Trace& v) const {
    v.value[0] =
        2 * weight * u.value[0] - dot(sumfact::as_tensor(u.grad[0]), sumfact::as_tensor(at.normal));
    assign(v.grad[0], -u.value[0] * sumfact::as_tensor(at.normal));
  }

  /// That is the same for half the jump and the mean gradient.
  KOKKOS_FUNCTION void operator()(const Site& at, const sumfact::Sides<Trace>& u,
                                  sumfact::Sides<Trace>& v) const {
    Trace joint{{(u.minus.value[0] - u.plus.value[0]) / 2}, {}};
    assign(joint.grad, (sumfact::as_tensor(u.minus.grad) + sumfact::as_tensor(u.plus.grad)) / 2);
    (*this)(at, joint, v.minus);
    v.plus = v.minus;
    v.plus.value[0] *= -1;
  }
};

using Mesh = sumfact::Geometry<double, 3>;
using Basis = sumfact::DenseBasis<double>;

sumfact::Operator<double> laplace_on(const Mesh& mesh, const sumfact::Field<Flux>& flux) {
  return make_operator(
      Exec(), mesh, inputs(flux), outputs(flux),
      KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; });
}

double error_of(const sumfact::Operator<double>& a, const Mesh& mesh,
                const sumfact::Field<Value>& value) {
  const Exec exec;
  const Vector b("b", a.output_sizes()[0].unknowns);
  make_operator(
      exec, mesh, inputs(), outputs(value),
      KOKKOS_LAMBDA(const Site& at, Value& v) { v.value[0] = 3 * pi * pi * solution(at.x); })
      .apply(exec, std::tie(), b);
  const Vector x = solve(
      Matrix::symmetric, [&](const Vector& in, const Vector& out) { a.apply(exec, in, out); }, b);
  const auto squared_error = make_operator(
      exec, mesh, inputs(value), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& u, double& sum) {
        sum = pow(u.value[0] - solution(at.x), 2);
      });
  return std::sqrt(result_of(squared_error, x)[0]);
}

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Tetrahedron element = lagrange_tetrahedron(degree, 2 * degree + 2);
  const Cube cube(cells, element.nodes);
  const Basis basis =
      Basis::on_simplex(exec, 3, element.cell_rule, element.face_rule, element.tabulate);
  const Mesh mesh(exec, basis, cube.coordinates);
  const auto shared = sumfact::Restriction<>(exec, cube.indices, cube.on_boundary.extent_int(0))
                          .constrained(exec, cube.on_boundary);

  const OnHost<int**> numbers("numbers", cube.indices.extent(0), cube.indices.extent(1));
  std::iota(numbers.data(), numbers.data() + numbers.size(), 0);
  const sumfact::Restriction<> own(exec, numbers, std::ssize(numbers));
  const auto trace = field<Trace>(basis, own);
  const Penalty penalty{20.0 * cells};
  const auto broken = laplace_on(mesh, field<Flux>(basis, own)) +
                      make_operator(exec, mesh.boundary(exec, cube.faces(1)), inputs(trace),
                                    outputs(trace), penalty) +
                      make_operator(exec, mesh.interior(exec, cube.faces(2)), inputs(trace),
                                    outputs(trace), penalty);
  std::cout << broken.describe() << '\n';
  return {
      {"continuous",
       error_of(laplace_on(mesh, field<Flux>(basis, shared)), mesh, field<Value>(basis, shared)),
       degree + 1},
      {"interior penalty", error_of(broken, mesh, field<Value>(basis, own)), degree + 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 3, examples::errors_with); }
