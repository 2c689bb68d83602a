#include "element.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <petscdt.h>
#include <Eigen/LU>

#include <sumfact/tensor_basis.hpp>

#include "errors.hpp"

namespace sumfact::detail {
namespace {

using LongMatrix = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;

std::vector<double> unit_lobatto(int degree) {
  std::vector<double> line = lobatto(degree + 1).points;
  std::ranges::for_each(line, [](double& x) { x = (x + 1) / 2; });
  return line;
}

/// The Lagrange functions of equally spaced nodes on a simplex, with a row for each (part, point).
/// Each is a product of one polynomial in each barycentric coordinate.
LongMatrix equispaced_tables(int dim, int degree, std::span<const LatticePoint> lattice,
                             const std::vector<double>& points) {
  const Index count = std::ssize(points) / dim;
  LongMatrix tables((1 + dim) * count, lattice.size());
  for (Index q = 0; q < count; ++q) {
    const double* const x = &points[q * dim];
    for (Index node = 0; node < tables.cols(); ++node) {
      const LatticePoint& own = lattice[node];
      std::array<long double, 4> parts{1};  // The value, and the derivatives.
      for (int corner = 0; corner <= dim; ++corner) {
        const long double barycentric =
            corner > 0 ? x[corner - 1] : 1 - std::accumulate(x, x + dim, 0.0L);
        const int steps = corner > 0 ? own[corner - 1] : degree - own[0] - own[1] - own[2];
        for (int k = 0; k < steps; ++k) {
          const long double factor = (degree * barycentric - k) / (steps - k);
          for (int a = 0; a < dim; ++a) {
            const int slope = corner == 0 ? -1 : corner == a + 1 ? 1 : 0;
            parts[1 + a] = parts[1 + a] * factor + parts[0] * degree * slope / (steps - k);
          }
          parts[0] *= factor;
        }
      }
      for (int part = 0; part <= dim; ++part) {
        tables(part * count + q, node) = parts[part];
      }
    }
  }
  return tables;
}

/// PETSc's simplex has its vertices at -1 and 1.
Quadrature simplex_rule(int dim, int exactness) {
  Handle<PetscQuadrature> rule;
  check(PetscDTSimplexQuadrature(dim, exactness, PETSCDTSIMPLEXQUAD_DEFAULT, rule.out()));
  PetscInt count = 0;
  const PetscReal* points = nullptr;
  const PetscReal* weights = nullptr;
  check(PetscQuadratureGetData(rule, nullptr, nullptr, &count, &points, &weights));
  Quadrature unit{{points, points + count * dim}, {weights, weights + count}};
  std::ranges::for_each(unit.points, [](double& x) { x = (x + 1) / 2; });
  std::ranges::for_each(unit.weights, [=](double& weight) { weight /= 1 << dim; });
  return unit;
}

}  // namespace

Entity ReferenceCell::side(int number) const {
  Entity corners = 0;
  for (int k = 0; k < num_corners(); ++k) {
    const bool has = is_simplex ? k != number : (k >> number / 2 & 1) == number % 2;
    corners |= (has ? 1U : 0U) << k;
  }
  return corners;
}

int ReferenceCell::corner_of_vertex(int k) const {
  constexpr int quadrilateral[] = {0, 1, 3, 2};
  constexpr int hexahedron[] = {0, 2, 3, 1, 4, 5, 7, 6};
  constexpr int tetrahedron[] = {0, 2, 1, 3};
  return is_simplex ? (dim == 2 ? k : tetrahedron[k]) : dim == 2 ? quadrilateral[k] : hexahedron[k];
}

void ReferenceCell::add_centre(Entity entity, std::vector<double>& points) const {
  for (int axis = 0; axis < dim; ++axis) {
    double sum = 0;
    for (int k = 0; k < num_corners(); ++k) {
      sum += (entity >> k & 1) * coordinate(k, axis);
    }
    points.push_back(sum / std::popcount(entity));
  }
}

LagrangeElement::LagrangeElement(ReferenceCell cell, int degree) : cell_(cell), degree_(degree) {
  const int line = degree + 1;
  for (int k = 0; k < power(line, cell.dim); ++k) {
    const LatticePoint point{k % line, k / line % line, k / line / line};
    if (!cell.is_simplex || point[0] + point[1] + point[2] <= degree) {
      lattice_.push_back(point);
    }
  }
  const std::vector<double> places = unit_lobatto(degree);
  for (int node = 0; node < size(); ++node) {
    Entity entity = 0;
    for (int corner = 0; corner < cell.num_corners(); ++corner) {
      entity |= (weight(node, corner) > 0 ? 1U : 0U) << corner;
    }
    by_entity_[entity].push_back(node);
    for (int axis = 0; axis < cell.dim; ++axis) {
      nodes_.push_back(places[lattice_[node][axis]]);
    }
  }
  if (cell.is_simplex) {
    place_simplex_nodes(places);
    const LongMatrix inverse =
        equispaced_tables(cell.dim, degree, lattice_, nodes_).topRows(size()).inverse();
    coefficients_.assign(inverse.data(), inverse.data() + inverse.size());
  }
}

/// A node's barycentric coordinates start as the Lobatto points of its steps. Those of its entity
/// then share what they lack of summing to 1, so the nodes have every symmetry of the simplex.
void LagrangeElement::place_simplex_nodes(const std::vector<double>& line) {
  for (const auto& [entity, inside] : by_entity_) {
    for (const int node : inside) {
      double lack = 1;
      for (int corner = 0; corner <= cell_.dim; ++corner) {
        lack -= line[weight(node, corner)];
      }
      for (int axis = 0; axis < cell_.dim; ++axis) {
        nodes_[node * cell_.dim + axis] +=
            lattice_[node][axis] > 0 ? lack / std::popcount(entity) : 0;
      }
    }
  }
}

int LagrangeElement::weight(int node, int corner) const {
  const LatticePoint& steps = lattice_[node];
  if (cell_.is_simplex) {
    return corner > 0 ? steps[corner - 1] : degree_ - steps[0] - steps[1] - steps[2];
  }
  int product = 1;
  for (int axis = 0; axis < cell_.dim; ++axis) {
    product *= (corner >> axis & 1) != 0 ? steps[axis] : degree_ - steps[axis];
  }
  return product;
}

std::vector<int> LagrangeElement::agreed_order(Entity entity, std::span<const int> corners) const {
  std::vector<int> inside = by_entity_.at(entity);
  std::ranges::sort(inside, [&](int a, int b) {
    const auto differs =
        std::ranges::find_if(corners, [&](int k) { return weight(a, k) != weight(b, k); });
    return differs != corners.end() && weight(a, *differs) > weight(b, *differs);
  });
  return inside;
}

std::pair<std::vector<double>, std::vector<double>> LagrangeElement::tabulate(
    const std::vector<double>& points) const {
  const int dim = cell_.dim;
  const Index count = std::ssize(points) / dim;
  std::vector<double> all((1 + dim) * count * size(), 1);
  if (cell_.is_simplex) {
    const LongMatrix rows = equispaced_tables(dim, degree_, lattice_, points)
                                .lazyProduct(LongMatrix::Map(coefficients_.data(), size(), size()))
                                .transpose();
    std::copy_n(rows.data(), all.size(), all.begin());
  }
  const std::vector<double> places = unit_lobatto(degree_);
  for (Index k = 0; !cell_.is_simplex && k < count * dim; ++k) {
    const Index axis = k % dim;
    const Basis1D line = lagrange_on(places, {{points[k]}, {1}});
    for (int part = 0; part <= dim; ++part) {
      for (int node = 0; node < size(); ++node) {
        const int step = lattice_[node][axis];
        all[(part * count + k / dim) * size() + node] *=
            part == 1 + axis ? line.grad(0, step) : line.interp(0, step);
      }
    }
  }
  const auto first_slope = all.begin() + count * size();
  return {{all.begin(), first_slope}, {first_slope, all.end()}};
}

std::shared_ptr<const BasisVerbs<double, petsc::Exec>> LagrangeElement::basis(
    const petsc::Exec& exec, int points, Options options) const {
  if (!cell_.is_simplex) {
    return std::make_shared<const TensorBasis<double>>(
        exec, cell_.dim, lagrange({.nodes = degree_ + 1, .points = points}), options);
  }
  const int exactness = 2 * points - 2;
  return std::make_shared<const DenseBasis<double>>(DenseBasis<double>::on_simplex(
      exec, cell_.dim, simplex_rule(cell_.dim, exactness), simplex_rule(cell_.dim - 1, exactness),
      [this](const std::vector<double>& at) { return tabulate(at); }, options));
}

void evaluate_table(std::span<const double> table, std::span<const double> nodal, int components,
                    std::span<double> out) {
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Index nodes = std::ssize(nodal) / components;
  const Index points = std::ssize(out) / components;
  Rows::Map(out.data(), points, components) =
      Rows::Map(table.data(), points, nodes)
          .lazyProduct(Rows::Map(nodal.data(), nodes, components));
}

}  // namespace sumfact::detail
