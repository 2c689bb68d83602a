// A mesh of boxes of two sizes, with a continuous space whose hanging nodes are dependents.
#pragma once

#include <map>

#include "support/meshes.hpp"

namespace sumfact::tests {

/// The arguments of `with_dependents`.
struct Dependences {
  std::vector<int> rows{};
  std::vector<std::int64_t> columns{};
  std::vector<double> weights{};

  void add(int row, int column, double weight) {
    rows.push_back(row);
    columns.push_back(column);
    weights.push_back(weight);
  }

  /// One of the three lies on the host.
  Restriction<> on(const Restriction<>& all) const {
    const Kokkos::View<const std::int64_t*, Kokkos::HostSpace> on_host(columns.data(),
                                                                       columns.size());
    return all.with_dependents(Exec(), view_of(rows), on_host, view_of(weights));
  }
};

/// The cube [0, 2]^Dim in cells of width 1, of which the first is split in two along each axis.
template <int Dim>
struct HangingMesh {
  explicit HangingMesh(const Basis1D& axis)
      : line(axis), nodes(detail::power(axis.num_nodes(), Dim)) {
    for (int k = 1; k < 2 << Dim; ++k) {
      const double width = k < 1 << Dim ? 1 : 0.5;
      const auto corner = detail::tabulate<Dim>([&](int a) { return width * (k >> a & 1); });
      maps.push_back([=](const Position<Dim>& xi) {
        return detail::tabulate<Dim>([&](int a) { return corner[a] + width * (1 + xi[a]) / 2; });
      });
    }
    indices = HostMatrix<int>("indices", maps.size(), nodes);
    for (int k = 0; k < indices.extent_int(0) * nodes; ++k) {
      const Position<Dim> x = maps[k / nodes](product_point<Dim>(line.nodes(), k % nodes));
      const auto known =
          std::ranges::find_if(positions, [&](const auto& y) { return norm(x - y) < 1e-12; });
      indices.data()[k] = static_cast<int>(known - positions.begin());
      if (known == positions.end()) {
        positions.push_back(x);
        hang_if_on_a_large_cell(k / nodes);
      }
    }
  }

  int unknowns() const { return static_cast<int>(positions.size()); }

  Basis1D line;
  int nodes;
  std::vector<ElementMap<Dim>> maps;
  HostMatrix<int> indices;
  std::vector<Position<Dim>> positions;
  Dependences hanging;

 private:
  /// For the newest unknown, which the element `owner` is the first to have.
  void hang_if_on_a_large_cell(int owner) {
    for (int e = 0; e < std::min(owner, (1 << Dim) - 1); ++e) {
      const Position<Dim> xi = 2 * (positions.back() - maps[e]({}));
      std::vector<double> point(Dim);
      std::ranges::generate(point, [&, a = 0]() mutable { return xi[a++]; });
      if (detail::largest_magnitude(point) < 1 + 1e-12) {
        const Basis1D there = lagrange_on(line.nodes(), {point, point});
        for (int node = 0; node < nodes; ++node) {
          double weight = 1;
          for (int a = 0; a < Dim; ++a) {
            weight *= there.interp(a, node / detail::power(line.num_nodes(), a) % line.num_nodes());
          }
          hanging.add(unknowns() - 1, indices(e, node), weight);
        }
        return;
      }
    }
  }
};

}  // namespace sumfact::tests
