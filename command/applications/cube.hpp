// A cube as an application has it: with curved cells, a constraint, a mesh library's numbering of
// the unknowns, and a list of its interior faces.
#pragma once

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <sumfact/sumfact.hpp>

#include "timing.hpp"

namespace sumfact::command {

using Mesh = Geometry<double, 3>;
using Basis = TensorBasis<double>;
using Coordinates = Kokkos::View<double***, Kokkos::LayoutRight>;
using Table = Kokkos::View<int**, Kokkos::LayoutRight>;

/// What the cells are drawn with. A curved one has the degree of the fields, and at least 3.
enum class Cells { affine, trilinear, quadratic, curved };

struct Space {
  Basis basis;
  Restriction<> restriction;
};

/// It has about so many points, with the field's degree + 2 on an axis of a cell.
struct Cube {
  static constexpr double usual_points = on_gpu ? 12e6 : 2e6;

  Cube(int field_degree, Path own_path, double points = usual_points)
      : degree(field_degree),
        path(own_path),
        cells(std::max(2, static_cast<int>(std::cbrt(points / std::pow(degree + 2, 3))))) {}

  int elements() const { return cells * cells * cells; }

  Basis1D line(int nodes, Rule rule) const {
    return lagrange({.nodes = nodes, .points = degree + 2, .node_rule = rule});
  }

  Basis basis(int nodes) const {
    return {Exec(), 3, line(nodes, nodes == 1 ? Rule::gauss : Rule::lobatto), {.path = path}};
  }

  VectorBasis<double> nedelec() const {
    return VectorBasis<double>::nedelec(Exec(), 3, line(degree + 1, Rule::lobatto),
                                        line(degree, Rule::gauss), {.path = path});
  }

  Basis shape(Cells kind) const {
    return basis(kind == Cells::curved      ? std::max(degree + 1, 4)
                 : kind == Cells::quadratic ? 3
                                            : 2);
  }

  Coordinates coordinates(Cells kind) const {
    const std::vector<double> on_axis = shape(kind).axis(0).nodes();
    const auto p = static_cast<int>(on_axis.size());
    Kokkos::Array<double, 32> nodes{};
    std::copy(on_axis.begin(), on_axis.end(), nodes.data());
    const Coordinates x("x", elements(), 3, p * p * p);
    const double bend = kind == Cells::affine ? 0 : 0.05;
    const int n = cells;
    Kokkos::parallel_for(
        "coordinates", elements() * x.extent(2), KOKKOS_LAMBDA(std::int64_t k) {
          const auto e = static_cast<int>(k / x.extent(2));
          const auto node = static_cast<int>(k % x.extent(2));
          double unit[3];
          for (int a = 0, cell = e, rest = node; a < 3; ++a, cell /= n, rest /= p) {
            unit[a] = (cell % n + (nodes[rest % p] + 1) / 2) / n;
          }
          for (int i = 0; i < 3; ++i) {
            x(e, i, node) = unit[i] + bend * std::sin(3 * unit[0] + i) * std::sin(2 * unit[1] + 1) *
                                          std::sin(3 * unit[2] + 2);
          }
        });
    return x;
  }

  Mesh mesh(Cells kind) const { return {Exec(), shape(kind), coordinates(kind)}; }

  int unknowns() const { return detail::power(cells * degree + 1, 3); }

  /// Vertices come first, and then edges, faces and interiors, each in the order in which the
  /// elements meet them.
  Table continuous_indices() const {
    const int p = degree + 1;
    std::vector<int> numbers(unknowns(), -1);
    int next = 0;
    return table(elements(), p * p * p, [&](int* indices) {
      for (int ends = 3; ends >= 0; --ends) {
        for (int k = 0; k < elements() * p * p * p; ++k) {
          int own_ends = 0;
          int in_grid = 0;
          for (int a = 0, node = k, cell = k / (p * p * p), stride = 1; a < 3;
               ++a, node /= p, cell /= cells, stride *= cells * degree + 1) {
            own_ends += node % p % degree == 0 ? 1 : 0;
            in_grid += (cell % cells * degree + node % p) * stride;
          }
          if (own_ends == ends) {
            numbers[in_grid] = numbers[in_grid] < 0 ? next++ : numbers[in_grid];
            indices[k] = numbers[in_grid];
          }
        }
      }
    });
  }

  /// About one unknown in a hundred.
  Kokkos::View<bool*> mask() const {
    const Kokkos::View<bool*> fixed("mask", unknowns());
    Kokkos::parallel_for(
        "mask", unknowns(), KOKKOS_LAMBDA(int k) { fixed(k) = k % 97 == 0; });
    return fixed;
  }

  Space continuous() const {
    return {basis(degree + 1),
            Restriction<>(Exec(), continuous_indices(), unknowns()).constrained(Exec(), mask())};
  }

  Space discontinuous() const { return discontinuous(degree + 1); }

  Space discontinuous(int p) const {
    const int size = elements() * p * p * p;
    const Table all =
        table(elements(), p * p * p, [=](int* next) { std::iota(next, next + size, 0); });
    return {basis(p), {Exec(), all, size}};
  }

  /// Of one degree less, as Taylor and Hood's elements have them.
  Space pressures() const {
    Cube lower = *this;
    --lower.degree;
    return degree == 1
               ? discontinuous(1)
               : Space{basis(degree), {Exec(), lower.continuous_indices(), lower.unknowns()}};
  }

  /// Of Nedelec's elements.
  Restriction<> edges() const {
    const int along = cells * degree;
    const int nodes = 3 * degree * (degree + 1) * (degree + 1);
    return {Exec(), table(elements(), nodes, [&](int* next) { list_edges(cells, degree, next); }),
            3 * along * (along + 1) * (along + 1)};
  }

  /// Each direction has a grid of unknowns, which neighbours share across that direction.
  static void list_edges(int cells, int degree, int* next) {
    const int along = cells * degree;
    for (int block = 0; block < 3 * cells * cells * cells; ++block) {
      const int d = block % 3;
      for (int node = 0; node < degree * (degree + 1) * (degree + 1); ++node, ++next) {
        *next = d * along * (along + 1) * (along + 1);
        for (int axis = 0, cell = block / 3, rest = node, stride = 1; axis < 3; ++axis) {
          const int closes = axis == d ? 0 : 1;
          *next += (cell % cells * degree + rest % (degree + closes)) * stride;
          cell /= cells;
          rest /= degree + closes;
          stride *= along + closes;
        }
      }
    }
  }

  Table pairs() const {
    return table(3 * cells * cells * (cells - 1), 4, [&](int* next) { list_pairs(cells, next); });
  }

  /// Writes the rows of all interior faces of a cube with this many cells on an axis.
  static void list_pairs(int cells, int* next) {
    for (int e = 0; e < cells * cells * cells; ++e) {
      for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= cells) {
        if (e / stride % cells + 1 < cells) {
          next = std::copy_n(std::array{e, 2 * axis + 1, e + stride, 2 * axis}.begin(), 4, next);
        }
      }
    }
  }

  template <class Fill>
  static Table table(int rows, int columns, const Fill& fill) {
    const Table made("table", rows, columns);
    const auto on_host = Kokkos::create_mirror_view(made);
    fill(on_host.data());
    Kokkos::deep_copy(made, on_host);
    return made;
  }

  int degree;
  Path path;
  int cells;
};

}  // namespace sumfact::command
