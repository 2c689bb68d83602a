// The coordinates of a mesh and the tables of its shape basis, as the kernels of a set-up read
// them.
#pragma once

#include <cmath>
#include <limits>

#include <sumfact/detail/geometry/shape_tables.hpp>
#include <sumfact/detail/kernels/operator/face.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/tensor.hpp>

namespace sumfact::detail {

/// The bound on a block of the kernels that hold whole Jacobians, which need many registers.
inline constexpr int set_up_threads = 256;

template <class Scalar>
inline constexpr double epsilon_of = std::numeric_limits<Scalar>::epsilon();

/// The tables of shape_tables.hpp and monomials.hpp for the cells of a mesh, on its device.
struct CellTables {
  int dim;
  int nodes;
  int first_node;  ///< Its coordinates are the origin of an element.

  const double* monomials;
  const int* samples;
  const double* fits;
  double fit_error;  ///< Of those three, relative to the size of an element.
  bool sums_to_one;  ///< Its functions do, so that its nodal values are positions.

  const int* corner_starts;  ///< It is null if the corners are not known.
  const int* corner_nodes;
  const double* corner_weights;
  Gains corner_gains;
};

/// One coordinate of one element. All sums are formed of the coordinates less an origin in the
/// element, since they would otherwise lose the digits that its distance from 0 takes.
struct Frame {
  double origin;
  double largest;  ///< The magnitude of the coordinate, which sets its rounding.
  double extent;   ///< The furthest that it is from the origin.
  double centre;   ///< Of the corners of a face, from the origin.
};

template <class Scalar>
struct MeshShape {
  CellTables tables;
  const Scalar* coordinates;
  Index element_stride;
  Index direction_stride;
  Index node_stride;

  KOKKOS_FUNCTION Scalar at(Index element, int i, int node) const {
    return coordinates[element * element_stride + i * direction_stride + node * node_stride];
  }

  /// The first row of the monomials has the nodal values of the constant 1.
  KOKKOS_FUNCTION double from(double origin, Index element, int i, int node) const {
    return at(element, i, node) - origin * tables.monomials[node];
  }

  /// Its origin is at `node`. The sampled nodes stand for the whole element, and it has no centre.
  KOKKOS_FUNCTION Frame frame(Index element, int i, int node) const {
    const double one = tables.monomials[node];
    Frame found{one == 0 ? 0 : at(element, i, node) / one, 0, 0, 0};
    for (int k = 0; k < 1 << tables.dim; ++k) {
      const int sample = tables.samples[k];
      found.largest = larger<double>(found.largest, std::abs(at(element, i, sample)));
      found.extent = larger(found.extent, std::abs(from(found.origin, element, i, sample)));
    }
    return found;
  }

  /// Applies a row of the CornerTable to the nodal values that `value(node)` gives.
  template <class Value>
  KOKKOS_FUNCTION double at_corner(int corner, int part, const Value& value) const {
    const int row = corner * (1 + tables.dim) + part;
    double sum = 0;
    for (int k = tables.corner_starts[row]; k < tables.corner_starts[row + 1]; ++k) {
      sum += tables.corner_weights[k] * value(tables.corner_nodes[k]);
    }
    return sum;
  }

  /// Coordinate `i` of corner `k` of a face, less `origin`.
  KOKKOS_FUNCTION double corner_of(FaceSide side, int k, int i, double origin) const {
    return at_corner(side.corner(tables.dim, k), 0,
                     [&](int node) { return from(origin, side.element, i, node); });
  }

  /// Likewise the mean of its corners.
  KOKKOS_FUNCTION double centre_of(FaceSide side, int i, double origin) const {
    const int corners = side.num_corners(tables.dim);
    double sum = 0;
    for (int k = 0; k < corners; ++k) {
      sum += corner_of(side, k, i, origin);
    }
    return sum / corners;
  }
};

/// Calls `use(dim)` with the dimension as a std::integral_constant.
template <class Use>
void with_dim(int dim, const Use& use) {
  dim == 1   ? use(std::integral_constant<int, 1>{})
  : dim == 2 ? use(std::integral_constant<int, 2>{})
             : use(std::integral_constant<int, 3>{});
}

}  // namespace sumfact::detail
