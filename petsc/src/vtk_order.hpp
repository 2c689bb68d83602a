// The order in which VTK lists the equally spaced nodes of its Lagrange cells.
#pragma once

#include "element.hpp"

namespace sumfact::detail {

/// As in files of version 1.0, which every VTK since 8.1 reads.
std::vector<LatticePoint> vtk_lattice(const ReferenceCell& cell, int degree);

/// VTK's number for the type of such a cell.
inline unsigned char vtk_type(const ReferenceCell& cell) {
  return 69 + 2 * (cell.dim - 2) + (cell.is_simplex ? 0 : 1);
}

}  // namespace sumfact::detail
