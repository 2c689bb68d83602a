// What the copies of a Space share.
#pragma once

#include <sumfact/transfer.hpp>

#include "vectors.hpp"

namespace sumfact::detail {

/// A *local* array has a row for each of a rank's own unknowns, and then for each of its ghosts.
class PlexSpace {
 public:
  /// Throws Error.
  PlexSpace(const petsc::Mesh& given, int dim, const petsc::SpaceOptions& wanted);

  static const PlexSpace& of(const petsc::AnySpace& space) { return *SharedState::of(space); }

  const PlexMesh& plex() const { return *SharedState::of(mesh); }
  MPI_Comm comm() const { return plex().comm(); }
  const petsc::Exec& exec() const { return plex().exec(); }

  /// A Vec with the unknowns of this space, and any components.
  Handle<Vec> vector(int components) const;

  /// A local array of zeros.
  Rows<double> local(int components) const;

  template <VecUse use>
  VecEntries<use> entries(const char* call, Vec vec) const {
    return {call, vec, numbering.own, options.components};
  }

  /// Fills a local array from a Vec.
  void to_local(const char* call, Vec x, const Rows<double>& rows) const;

  /// Overwrites a Vec with a local array, and adds the ghosts to their owners.
  void sum_into(const char* call, const Rows<double>& rows, Vec y) const;

  /// Calls `visit(unknown, x)` once for each own unknown that is `wanted`, with its position.
  void each_node(const std::function<bool(int)>& wanted,
                 const std::function<void(int, const double*)>& visit) const;

  /// Interpolates local arrays from another space on the mesh. Each cell does so by itself, which
  /// gives every copy of an unknown the same value. If `is_masked`, fixed entries count as zero.
  Transfer<double> interpolation_from(const PlexSpace& other, bool is_masked) const;

  petsc::Mesh mesh;
  petsc::SpaceOptions options;
  LagrangeElement element;
  PlexNumbering numbering;
  AnyDomain cells;
  std::shared_ptr<const BasisVerbs<double, petsc::Exec>> basis;
  Restriction<> whole;     ///< Nothing is constrained in it.
  Restriction<> masked;    ///< The fixed entries are.
  Restriction<> own_mask;  ///< It has no elements, and only says which entries of a Vec are fixed.
  Exchange ghosts;

 private:
  Restriction<> with_fixed(const Restriction<>& given) const;
};

}  // namespace sumfact::detail
