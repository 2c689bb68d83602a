// Numbers the unknowns of a Lagrange space on a rank's cells.
#pragma once

#include <numeric>

#include <sumfact/petsc/space.hpp>

#include "mesh.hpp"

namespace sumfact::detail {

/// A rank's *own* unknowns come first, as in its part of a Vec. Those inside its cells are the last
/// of them, so that a scatter can store them. Then come the *ghosts*, which other ranks own.
struct PlexNumbering {
  /// It is collective, and throws Error.
  PlexNumbering(const PlexMesh& mesh, const LagrangeElement& element,
                const petsc::SpaceOptions& options);

  int local() const { return own + static_cast<int>(ghosts.size()); }

  /// Its number among the unknowns of all ranks.
  PetscInt global(int unknown) const {
    return unknown < own ? first + unknown : ghosts[unknown - own];
  }

  std::vector<int> ghost_unknowns() const {
    std::vector<int> unknowns(ghosts.size());
    std::iota(unknowns.begin(), unknowns.end(), own);
    return unknowns;
  }

  int own = 0;
  PetscInt first = 0;
  std::int64_t all = 0;
  std::vector<PetscInt> ghosts;
  std::vector<int> indices;    ///< (cell, node)
  std::vector<char> is_fixed;  ///< (unknown, comp)

 private:
  /// Returns the first unknown of each point of DMPlex.
  std::vector<int> number_points(const PlexMesh& mesh,
                                 const std::map<Entity, std::vector<int>>& nodes, int components);

  void fix(const PlexMesh& mesh, const petsc::SpaceOptions& options,
           const std::vector<int>& starts);

  std::vector<int> counts_;  // The unknowns of each point.
};

}  // namespace sumfact::detail
