// Laplace's equation on a square, with a solution whose gradient is infinite in one corner. The
// mesh is refined towards that corner, which leaves hanging nodes. It fails unless that is more
// accurate than a uniform mesh with at least as many unknowns.
#include "study.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Flux = sumfact::Gradients<double, 2>;
using Value = sumfact::Values<double, 2>;
using Point = sumfact::Tensor<double, 2>;

constexpr int p = 4;  // The nodes of an axis.

KOKKOS_INLINE_FUNCTION double solution(double x, double y) {
  return std::cbrt(x * x + y * y) * std::sin(2 * std::atan2(y, x) / 3);
}

struct Cell {
  Point corner;
  double width;
};

/// A grid, whose cell at the origin is then split so many times. Larger cells come first.
std::vector<Cell> graded_mesh(int along, int splits) {
  std::vector<Cell> cells;
  for (int level = 0; level <= splits; ++level) {
    const int n = level == 0 ? along : 2;
    const double width = std::ldexp(1.0 / along, -level);
    for (int k = level < splits ? 1 : 0; k < n * n; ++k) {
      const int row = k / n;
      cells.push_back({{k % n * width, row * width}, width});
    }
  }
  return cells;
}

/// Returns the unknowns that are not hanging, and the error in L2.
std::pair<int, double> solve_on(const std::vector<Cell>& cells) {
  const Exec exec;
  const sumfact::Basis1D line = sumfact::lagrange({.nodes = p, .points = p + 2});
  const OnHost<int**> indices("indices", cells.size(), p * p);
  const OnHost<double***> coordinates("coordinates", cells.size(), 2, p * p);
  std::vector<Point> places;
  std::vector<int> rows, columns;
  std::vector<double> weights;
  for (int k = 0; k < std::ssize(indices); ++k) {
    const int e = k / (p * p);
    const Point within{line.nodes()[k % p] + 1, line.nodes()[k / p % p] + 1};
    const Point x = cells[e].corner + cells[e].width / 2 * within;
    coordinates(e, 0, k % (p * p)) = x[0], coordinates(e, 1, k % (p * p)) = x[1];
    const auto known = std::ranges::find_if(places, [&](Point y) { return norm(x - y) < 1e-14; });
    const int unknown = indices.data()[k] = static_cast<int>(known - places.begin());
    if (known != places.end()) {
      continue;
    }
    places.push_back(x);
    // A new node that lies on an earlier cell hangs: it takes the value that this cell has there.
    for (int other = 0; other < e && (rows.empty() || rows.back() != unknown); ++other) {
      const Point xi = 2 / cells[other].width * (x - cells[other].corner) - Point{1, 1};
      const sumfact::Basis1D there = sumfact::lagrange_on(line.nodes(), {{xi[0], xi[1]}, {1, 1}});
      for (int node = 0; std::max(std::abs(xi[0]), std::abs(xi[1])) < 1 + 1e-9 && node < p * p;
           ++node) {
        rows.push_back(unknown);
        columns.push_back(indices(other, node));
        weights.push_back(there.interp(0, node % p) * there.interp(1, node / p));
      }
    }
  }
  const OnHost<bool*> on_boundary("on_boundary", places.size());
  std::vector<double> data;
  for (const Point& x : places) {
    on_boundary(data.size()) = x[0] * x[1] == 0 || std::max(x[0], x[1]) > 1 - 1e-14;
    data.push_back(on_boundary(data.size()) ? solution(x[0], x[1]) : 0);
  }
  const auto conforming = sumfact::Restriction<>(exec, indices, std::ssize(places))
                              .with_dependents(exec, OnHost<int*>(rows.data(), rows.size()),
                                               OnHost<int*>(columns.data(), columns.size()),
                                               OnHost<double*>(weights.data(), weights.size()));

  const sumfact::TensorBasis<double> basis(exec, 2, line);
  const sumfact::Geometry<double, 2> mesh(exec, basis, coordinates);
  const auto inner = sumfact::field<Flux>(basis, conforming.constrained(exec, on_boundary));
  const auto laplace = make_operator(
      exec, mesh, inputs(sumfact::field<Flux>(basis, conforming)), outputs(inner),
      KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; });
  const auto apply = [&](const Vector& in, const Vector& out) { laplace.apply(exec, in, out); };
  const Vector u = vector_of(data);
  const Vector residual("residual", places.size());
  apply(u, residual);
  Kokkos::parallel_for("correct", u.size(), Subtract{solve(Matrix::symmetric, apply, residual), u});
  conforming.distribute(exec, u);  // No operator needs the hanging entries, but a plot would.

  const auto squared_error = make_operator(
      exec, mesh, inputs(sumfact::field<Value>(basis, conforming)),
      outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& v, double& sum) {
        sum = pow(v.value[0] - solution(at.x[0], at.x[1]), 2);
      });
  return {std::ssize(places) - std::ssize(rows) / (p * p),
          std::sqrt(result_of(squared_error, u)[0])};
}

}  // namespace examples

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto [few, graded] = examples::solve_on(examples::graded_mesh(4, 4));
  const auto [many, uniform] = examples::solve_on(examples::graded_mesh(6, 0));
  std::cout << "graded: " << few << " unknowns, error " << graded << "\nuniform: " << many
            << " unknowns, error " << uniform << '\n';
  return few <= many && graded < uniform / 10 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
