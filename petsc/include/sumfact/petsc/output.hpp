// Files for ParaView.
#pragma once

#include <string>
#include <vector>

#include <sumfact/petsc/space.hpp>

namespace sumfact::petsc {

/// A Vec to be written.
struct NamedVector {
  std::string name;  ///< What ParaView calls it.
  AnySpace space;    ///< Its own.
  Vec values;        ///< It is not owned.
};

/// Writes some Vecs on one mesh to a single file of VTK's Lagrange cells, whose name should end in
/// `.vtu`. The cells have the highest degree of the mesh and the spaces, so nothing is lost. In 2D,
/// a Vec of two components gets a third of zeros.
///
/// Throws Error if the file cannot be written, and then leaves any earlier file of that name.
void write_vtu(const std::string& file, const std::vector<NamedVector>& vectors);

}  // namespace sumfact::petsc
