// The shapes of a rank's cells.
//
// They are taken out of DMPlex at once, and kept beside it. Its own curved coordinates do not
// survive a refinement, and those of Gmsh's tetrahedra are turned against its topology.
#pragma once

#include <sumfact/tensor.hpp>

#include "plex.hpp"

namespace sumfact::detail {

struct CellShapes {
  LagrangeElement element;
  std::vector<double> coordinates{};  ///< (cell, node, dir)

  int cell_size() const { return element.size() * element.cell().dim; }
  PetscInt num_cells() const { return static_cast<PetscInt>(coordinates.size() / cell_size()); }

  std::span<const double> of(PetscInt cell) const {
    return std::span(coordinates).subspan(Index{cell} * cell_size(), cell_size());
  }

  /// In 2D, its z is 0.
  Tensor<double, 3> position(PetscInt cell, int node) const {
    const int dim = element.cell().dim;
    return tabulate<3>([&](int i) { return i < dim ? of(cell)[node * dim + i] : 0; });
  }

  /// Writes (point, dir) for a cell, from a table of the element at some points.
  void evaluate(PetscInt cell, std::span<const double> table, std::span<double> out) const {
    evaluate_table(table, of(cell), element.cell().dim, out);
  }
};

/// The type of the cells and the order of their shapes. It is collective, and throws Error for a
/// mesh that is not served. A rank with no part of the mesh may have a null `dm`.
LagrangeElement element_of(MPI_Comm comm, DM dm);

/// Throws std::invalid_argument, with its place, for a cell that is tangled or overlaps a
/// neighbour.
CellShapes read_shapes(DM dm, const LagrangeElement& element);

}  // namespace sumfact::detail
