// What the kernels that set up a Geometry must know of the basis in which its mesh is drawn. All of
// it is small, and is found on the host from the tables of that basis.
#pragma once

#include <vector>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/geometry/monomials.hpp>

namespace sumfact::detail {

/// By how much a basis can magnify errors in coordinates.
struct Gains {
  double of_values;
  double of_gradients;
};

Gains gains_of(const Oracle& shape, ElementSizes sizes);

/// A point is *pinned* if it is a node, or lies on the boundary of the element among some nodes.
/// Users count on its position being exact, as in `sqrt(x)` on the wall x = 0.
///
/// This gives the nearest node of each pinned point and -1 for any other, or nothing if no point is
/// pinned. The functions of the basis must sum to 1.
std::vector<int> pins_of(const Oracle& shape, ElementSizes sizes);

/// The node whose function is the largest at the first point.
int first_node_of(const Oracle& shape, ElementSizes sizes);

/// The values and the derivatives of the functions at the corners of the element, as a sparse
/// matrix whose rows are (corner, part). Part 0 is the value, and 1 + a the derivative along axis
/// a. With nodes on the corners, a derivative takes only those of one edge.
struct CornerTable {
  std::vector<int> starts;
  std::vector<int> nodes;
  std::vector<double> weights;
  Gains gains;
};

/// It is empty unless the basis has faces.
CornerTable corners_of(std::span<const Basis1D> axes);

/// From the tables at the vertices of a simplex. The last vertex stands for the corners that a cube
/// has beyond those.
CornerTable corners_of(const DenseData& vertices);

}  // namespace sumfact::detail
