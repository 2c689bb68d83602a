// Reads the topology of a DMPlex in the terms of element.hpp.
#pragma once

#include <optional>

#include <petscdmplex.h>

#include "element.hpp"
#include "errors.hpp"

namespace sumfact::detail {

/// The points of DMPlex from `first` to before `end`.
struct PointRange {
  PetscInt first = 0;
  PetscInt end = 0;

  PetscInt size() const { return end - first; }
  bool holds(PetscInt point) const { return point >= first && point < end; }
};

/// Height 0 has the cells, which come first, and height 1 the faces. A rank with no cell has none.
PointRange stratum(DM dm, int height);
PointRange vertices_of(DM dm);

std::span<const PetscInt> support_of(DM dm, PetscInt point);

/// The points of a cell's closure, each with the entity that it is in that cell.
class Closure {
 public:
  Closure(DM dm, const ReferenceCell& cell, PetscInt number);

  PetscInt point(Entity entity) const;
  Entity entity(PetscInt point) const;
  PetscInt vertex(int corner) const { return point(1U << corner); }

  /// Calls `visit(point)` for an entity and for all of its own closure.
  template <class Visit>
  void each_within(Entity whole, const Visit& visit) const {
    for (int k = 0; k < size_; ++k) {
      if ((entities_[k] & ~whole) == 0) {
        visit(points_[k]);
      }
    }
  }

 private:
  static constexpr int most_points = 27;

  int size_ = 0;
  std::array<PetscInt, most_points> points_{};
  std::array<Entity, most_points> entities_{};
};

/// The points of a height that have a value in a label, ascending. With no value, any serves.
std::vector<PetscInt> labelled_points(DM dm, const std::string& name, std::optional<int> value,
                                      int height);

/// Gives every copy of a point what its owner has for it. `values` has an entry for each point.
void copy_from_owners(DM dm, std::vector<PetscInt>& values);

/// Gives every copy of a point the largest value that any has.
void share_largest(DM dm, std::vector<PetscInt>& values);

}  // namespace sumfact::detail
