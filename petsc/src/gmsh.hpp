// Has PETSc read a Gmsh file on one rank.
#pragma once

#include "plex.hpp"

namespace sumfact::detail {

struct GmshFile {
  Handle<DM> dm;  ///< On PETSC_COMM_SELF. It has the physical groups by their numbers.

  /// A line for each group that has a name, as in the file: its dimension, its number, and the name
  /// in quotes.
  std::string names;
};

/// Throws std::invalid_argument with the cause.
GmshFile read_gmsh(const std::string& file);

/// The number of each name, by the dimension of its group.
using GroupNames = std::multimap<std::pair<int, std::string>, int>;

GroupNames parse_names(const std::string& names);

}  // namespace sumfact::detail
