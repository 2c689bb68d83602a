// Bases and rules on triangles and tetrahedra.
#pragma once

#include <bit>

#include "support/meshes.hpp"

namespace sumfact::tests {

/// A Gauss rule on the cube, collapsed onto the simplex. It has none of the simplex's symmetries.
inline Quadrature collapsed_rule(int dim, int points) {
  const Quadrature line = gauss(points);
  Quadrature rule;
  for (int k = 0; k < detail::power(points, dim); ++k) {
    double left = 1;
    double weight = 1;
    for (int a = 0; a < dim; ++a) {
      const int q = k / detail::power(points, a) % points;
      weight *= left * line.weights[q] / 2;
      left -= rule.points.emplace_back(left * (1 + line.points[q]) / 2);
    }
    rule.weights.push_back(weight);
  }
  return rule;
}

/// The quadratic functions of a simplex. Node k lies midway between the two vertices `ends[k]`.
template <int Dim>
struct Quadratics {
  using Barycentric = Tensor<Dual<double>, Dim + 1>;

  Quadratics() {
    for (int k = 0; k < (Dim + 1) * (Dim + 1); ++k) {
      if (k / (Dim + 1) <= k % (Dim + 1)) {
        ends.push_back({k / (Dim + 1), k % (Dim + 1)});
      }
    }
  }

  /// With `is_nodal` off, each function is scaled by a number of its own, and no two sides of the
  /// element have the same tables.
  Dual<double> function(int node, const Barycentric& at) const {
    const auto [a, b] = ends[node];
    return (is_nodal ? 1 : 1 + node) * (a == b ? at[a] * (2 * at[a] - 1) : 4 * at[a] * at[b]);
  }

  std::pair<std::vector<double>, std::vector<double>> operator()(
      const std::vector<double>& points) const {
    std::pair<std::vector<double>, std::vector<double>> tables;
    for (int axis = 0; axis < Dim; ++axis) {
      tables.first.clear();
      for (std::size_t q = 0; q < points.size(); q += Dim) {
        Barycentric at{1};
        for (int a = 0; a < Dim; ++a) {
          at[0] -= at[1 + a] = {points[q + a], a == axis ? 1.0 : 0.0};
        }
        for (int node = 0; node < std::ssize(ends); ++node) {
          tables.first.push_back(function(node, at).value);
          tables.second.push_back(function(node, at).slope);
        }
      }
    }
    return tables;
  }

  DenseBasis<double> basis(int points, Options options = {}) const {
    return DenseBasis<double>::on_simplex(Exec(), Dim, collapsed_rule(Dim, points),
                                          collapsed_rule(Dim - 1, points), *this, options);
  }

  std::vector<std::array<int, 2>> ends;
  bool is_nodal = true;
};

/// Simplices that list some shared vertices in any order.
template <int Dim>
struct Simplices {
  std::vector<Position<Dim>> vertices;
  std::vector<std::array<int, Dim + 1>> cells;

  /// (elem, dir, node) for Quadratics, after `bend` has moved each node.
  HostCoordinates<double> coordinates(const ElementMap<Dim>& bend) const {
    const auto ends = Quadratics<Dim>().ends;
    const HostCoordinates<double> x("x", cells.size(), Dim, ends.size());
    for (std::size_t k = 0; k < cells.size() * ends.size(); ++k) {
      const auto& cell = cells[k / ends.size()];
      const auto [a, b] = ends[k % ends.size()];
      const Position<Dim> node = bend((vertices[cell[a]] + vertices[cell[b]]) / 2);
      for (int i = 0; i < Dim; ++i) {
        x(k / ends.size(), i, k % ends.size()) = node[i];
      }
    }
    return x;
  }
};

}  // namespace sumfact::tests
