// The reference cells, and the Lagrange elements on them. All of this runs on the host.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include <sumfact/dense_basis.hpp>
#include <sumfact/petsc/session.hpp>

namespace sumfact::detail {

/// A vertex, an edge, a face or the cell itself, as the set of its corners with a bit for each.
using Entity = unsigned;

/// The unit square or cube, whose corner k has the bits of k as its coordinates. Or the simplex,
/// whose corners are 0 and the unit vectors.
struct ReferenceCell {
  int dim;
  bool is_simplex;

  int num_corners() const { return is_simplex ? dim + 1 : 1 << dim; }
  int num_sides() const { return is_simplex ? dim + 1 : 2 * dim; }
  Entity whole() const { return (1U << num_corners()) - 1; }
  Entity side(int number) const;  ///< As `Geometry::boundary` counts them.

  /// The corner that is vertex `k` of a cell's closure in DMPlex.
  int corner_of_vertex(int k) const;

  double coordinate(int corner, int axis) const {
    return is_simplex ? (corner == axis + 1 ? 1 : 0) : corner >> axis & 1;
  }

  /// Appends the centre of an entity to a list of points.
  void add_centre(Entity entity, std::vector<double>& points) const;
};

/// A node by how many steps it is from corner 0 along each axis.
using LatticePoint = std::array<int, 3>;

/// Points are flat lists (point, dir) in the reference cell, and tables are (point, node).
class LagrangeElement {
 public:
  LagrangeElement(ReferenceCell cell, int degree);

  const ReferenceCell& cell() const { return cell_; }
  int degree() const { return degree_; }
  int size() const { return static_cast<int>(lattice_.size()); }
  const std::vector<double>& nodes() const { return nodes_; }

  /// The nodes inside each entity that has any.
  const std::map<Entity, std::vector<int>>& nodes_by_entity() const { return by_entity_; }

  /// The nodes inside an entity, in an order that all cells around it agree on if they list its
  /// `corners` in the same order.
  std::vector<int> agreed_order(Entity entity, std::span<const int> corners) const;

  /// The tables of a DenseBasis.
  std::pair<std::vector<double>, std::vector<double>> tabulate(
      const std::vector<double>& points) const;

  /// With the quadrature that SpaceOptions describes. A tensor basis lies on [-1, 1].
  std::shared_ptr<const BasisVerbs<double, petsc::Exec>> basis(const petsc::Exec& exec, int points,
                                                               Options options) const;

 private:
  /// How much a corner counts at a node, as a whole number. It is 0 unless the node's entity has
  /// it.
  int weight(int node, int corner) const;

  void place_simplex_nodes(const std::vector<double>& line);

  ReferenceCell cell_;
  int degree_;
  std::vector<LatticePoint> lattice_;  // The first axis is the fastest.
  std::vector<double> nodes_;
  std::map<Entity, std::vector<int>> by_entity_;

  // On a simplex, its functions as sums of those with equally spaced nodes, in column-major order.
  std::vector<long double> coefficients_;
};

/// Multiplies a table (point, node) by `nodal` (node, comp), and writes `out` (point, comp).
void evaluate_table(std::span<const double> table, std::span<const double> nodal, int components,
                    std::span<double> out);

}  // namespace sumfact::detail
