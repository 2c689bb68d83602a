// A mesh that is spread over the ranks.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include <petscdm.h>

#include <sumfact/detail/shared_state.hpp>
#include <sumfact/petsc/session.hpp>

namespace sumfact::detail {
class PlexMesh;
}  // namespace sumfact::detail

namespace sumfact::petsc {

/// The type of `everywhere`.
struct Everywhere {};

/// The Label of the whole boundary, or of all cells.
inline constexpr Everywhere everywhere;

/// Some faces or some cells, by the name or the number of a physical group of Gmsh. On a DM of your
/// own, a name is that of a DMLabel, and a number is a value of "Face Sets" or of "Cell Sets".
using Label = std::variant<Everywhere, std::string, int>;

/// Quadrilaterals, hexahedra, triangles or tetrahedra, all of one type, and straight or curved to
/// order 3. It is immutable and cheap to copy, and must be destroyed before PETSc is finalized.
class Mesh {
 public:
  /// Reads a Gmsh file of format 2.2 or 4.1 on rank 0, spreads it over the ranks, and then splits
  /// each cell `refinements` times. Refined cells keep the curved shape of the file's.
  ///
  /// Throws Error for a file that is missing, cut off or not served, and for a tangled cell.
  Mesh(MPI_Comm comm, const std::string& file, int refinements = 0);

  /// The same from a DMPlex that has faces and edges, and no overlap. It may already be spread over
  /// the ranks, and must not be periodic. It is copied.
  explicit Mesh(DM dm, int refinements = 0);

  ///@{
  /// Moving copies, so that no mesh is ever left empty.
  Mesh(const Mesh&) = default;
  Mesh& operator=(const Mesh&) = default;
  ~Mesh() = default;
  ///@}

  MPI_Comm comm() const;           ///< Its ranks. These five members are not collective.
  int dim() const;                 ///< It is 2 or 3.
  int order() const;               ///< The degree of the cells' shapes.
  bool has_simplices() const;      ///< Whether the cells are triangles or tetrahedra.
  std::int64_t num_cells() const;  ///< Those of all ranks.

 private:
  friend struct detail::SharedState;

  std::shared_ptr<const detail::PlexMesh> impl_;
};

}  // namespace sumfact::petsc
