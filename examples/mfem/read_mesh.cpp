#include "read_mesh.hpp"

#include <filesystem>
#include <stdexcept>

mfem::Mesh read_mesh(const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) {
    throw std::runtime_error(path + " is not a file");
  }
  mfem::named_ifgzstream file(path);
  if (file.peek() == 0xEF) {
    file.ignore(3);  // A byte order mark.
  } else if (file.peek() >= 0xFE) {
    throw std::runtime_error(path + " is in UTF-16: save it as UTF-8");
  }
  mfem::Mesh mesh(file, /*generate_edges=*/1);

  for (int e = 0; e < mesh.GetNE(); ++e) {
    const mfem::Geometry::Type geometry = mesh.GetElementGeometry(e);
    if (geometry != mfem::Geometry::SQUARE && geometry != mfem::Geometry::CUBE) {
      throw std::runtime_error(path + ": expected only quadrilaterals or hexahedra, but element " +
                               std::to_string(e) + " is a " + mfem::Geometry::Name[geometry]);
    }
  }
  mesh.FinalizeTopology();  // Finds the boundary if the file lists none.
  if (mesh.GetNE() == 0 || mesh.GetNBE() == 0) {
    throw std::runtime_error(path + ": expected elements, and a boundary to prescribe u on");
  }
  return mesh;
}
