// What the copies of a Mesh share.
//
// A rank has its *own* cells, and copies of their neighbours on other ranks. Its geometry and its
// restrictions have them all, in the order of DMPlex. Domains list only its own cells and faces.
#pragma once

#include <sumfact/geometry.hpp>
#include <sumfact/petsc/mesh.hpp>

#include "gmsh.hpp"
#include "partition.hpp"

namespace sumfact::detail {

using AnyDomain = std::shared_ptr<const SubdomainImpl<double, petsc::Exec>>;

class PlexMesh {
 public:
  /// Throws Error.
  PlexMesh(Partition&& given, GroupNames names, int refinements);

  MPI_Comm comm() const { return partition_.comm(); }
  DM dm() const { return partition_.dm; }
  const petsc::Exec& exec() const { return exec_; }
  const CellShapes& shapes() const { return partition_.shapes; }
  const ReferenceCell& cell() const { return shapes().element.cell(); }

  PetscInt num_points() const { return static_cast<PetscInt>(is_own_.size()); }
  bool is_own(PetscInt point) const { return is_own_[point]; }
  const std::vector<PetscInt>& own_cells() const { return own_cells_; }
  std::int64_t all_cells() const { return all_cells_; }

  /// A number that a vertex has on every rank, and that no other vertex has.
  PetscInt global_number(PetscInt vertex) const { return global_numbers_[vertex]; }

  // The rest is collective, and throws Error.

  /// Its own cells (height 0) or faces (height 1) that have a label. For `everywhere`, the faces
  /// are those of the boundary.
  std::vector<PetscInt> find(const char* call, const petsc::Label& label, int height) const;

  /// All own cells, on a geometry with so many points on an axis. Spaces share it while they live.
  AnyDomain cells_with(int points) const;

  /// Another domain on the geometry of `cells`.
  AnyDomain domain(const AnyDomain& cells, MeshPart part, const petsc::Label& label) const;

  bool has_made(const GeometryImpl<double, petsc::Exec>& geometry) const;

 private:
  void number_points();
  std::vector<PetscInt> own_faces(std::size_t cells) const;
  std::string known_labels(int height) const;

  Partition partition_;
  GroupNames names_;
  petsc::Exec exec_;
  std::vector<bool> is_own_;
  std::vector<PetscInt> own_cells_;
  std::vector<PetscInt> global_numbers_;
  std::int64_t all_cells_ = 0;
  mutable std::map<int, std::weak_ptr<const GeometryImpl<double, petsc::Exec>>> geometries_;
};

}  // namespace sumfact::detail
