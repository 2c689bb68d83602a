#pragma once

#include <sumfact/sumfact.hpp>

namespace bakeoff {

using Exec = Kokkos::DefaultExecutionSpace;

/// (unknown, comp)
template <class Scalar>
using VectorOf = Kokkos::View<Scalar**, Kokkos::LayoutLeft>;
using Vector = VectorOf<double>;

/// The unit cube in curved hexahedra, with a continuous space on them.
struct Mesh {
  int degree;
  int cells;
  Kokkos::View<int**, Kokkos::LayoutRight> indices;  ///< (elem, node)
  Vector coordinates;
  Kokkos::View<bool*> on_boundary;

  int elements() const { return indices.extent_int(0); }
  int unknowns() const { return coordinates.extent_int(0); }
};

/// With `cells` elements along each axis.
Mesh make_mesh(int degree, int cells);

}  // namespace bakeoff
