#include "plex.hpp"

#include <algorithm>

#include <petscsf.h>

namespace sumfact::detail {
namespace {

/// It is null on one rank, where DMPlex leaves it without a graph.
PetscSF shared_points(DM dm) {
  PetscSF sf = nullptr;
  check(DMGetPointSF(dm, &sf));
  return size_of(PetscObjectComm(reinterpret_cast<PetscObject>(dm))) == 1 ? nullptr : sf;
}

bool is_empty(DM dm) {
  PointRange chart;
  check(DMPlexGetChart(dm, &chart.first, &chart.end));
  return chart.size() == 0;
}

std::vector<PetscInt> entries_of(IS set) {
  PetscInt size = 0;
  const PetscInt* entries = nullptr;
  if (set == nullptr) {
    return {};
  }
  check(ISGetLocalSize(set, &size));
  check(ISGetIndices(set, &entries));
  std::vector<PetscInt> copy(entries, entries + size);
  check(ISRestoreIndices(set, &entries));
  return copy;
}

}  // namespace

PointRange stratum(DM dm, int height) {
  PointRange range;
  if (!is_empty(dm)) {
    check(DMPlexGetHeightStratum(dm, height, &range.first, &range.end));
  }
  return range;
}

PointRange vertices_of(DM dm) {
  PetscInt dim = 0;
  check(DMGetDimension(dm, &dim));
  return stratum(dm, static_cast<int>(dim));
}

std::span<const PetscInt> support_of(DM dm, PetscInt point) {
  PetscInt size = 0;
  const PetscInt* support = nullptr;
  check(DMPlexGetSupportSize(dm, point, &size));
  check(DMPlexGetSupport(dm, point, &support));
  return {support, static_cast<std::size_t>(size)};
}

Closure::Closure(DM dm, const ReferenceCell& cell, PetscInt number) {
  PetscInt size = 0;
  PetscInt* pairs = nullptr;
  check(DMPlexGetTransitiveClosure(dm, number, PETSC_TRUE, &size, &pairs));
  size_ = static_cast<int>(std::min<PetscInt>(size, most_points));
  for (int k = 0; k < size_; ++k) {
    points_[k] = pairs[2 * k];
  }
  check(DMPlexRestoreTransitiveClosure(dm, number, PETSC_TRUE, &size, &pairs));
  if (size_ != (cell.is_simplex ? (2 << cell.dim) - 1 : power(3, cell.dim))) {
    refuse("petsc::Mesh",
           "expected each cell to have all its vertices, edges and faces, but one is collapsed");
  }
  // The vertices come last, and every other point before its cone.
  const int first_vertex = size_ - cell.num_corners();
  for (int k = size_ - 1; k >= 0; --k) {
    PetscInt cone_size = 0;
    const PetscInt* cone = nullptr;
    check(DMPlexGetConeSize(dm, points_[k], &cone_size));
    check(DMPlexGetCone(dm, points_[k], &cone));
    entities_[k] = k >= first_vertex ? 1U << cell.corner_of_vertex(k - first_vertex) : 0;
    for (const PetscInt part : std::span(cone, cone_size)) {
      entities_[k] |= entity(part);
    }
  }
}

PetscInt Closure::point(Entity entity) const {
  return points_.at(std::find(entities_.begin(), entities_.begin() + size_, entity) -
                    entities_.begin());
}

Entity Closure::entity(PetscInt point) const {
  return entities_.at(std::find(points_.begin(), points_.begin() + size_, point) - points_.begin());
}

std::vector<PetscInt> labelled_points(DM dm, const std::string& name, std::optional<int> value,
                                      int height) {
  DMLabel label = nullptr;
  check(DMGetLabel(dm, name.c_str(), &label));
  if (label == nullptr) {
    return {};
  }
  Handle<IS> set;
  check(DMLabelGetValueIS(label, set.out()));
  const PointRange range = stratum(dm, height);
  std::vector<PetscInt> points;
  for (const PetscInt own : entries_of(set)) {
    if (value.value_or(own) == own) {
      check(DMLabelGetStratumIS(label, own, set.out()));
      std::ranges::copy_if(entries_of(set), std::back_inserter(points),
                           [&](PetscInt point) { return range.holds(point); });
    }
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

void copy_from_owners(DM dm, std::vector<PetscInt>& values) {
  if (PetscSF sf = shared_points(dm)) {
    const std::vector<PetscInt> roots = values;
    check(PetscSFBcastBegin(sf, MPIU_INT, roots.data(), values.data(), MPI_REPLACE));
    check(PetscSFBcastEnd(sf, MPIU_INT, roots.data(), values.data(), MPI_REPLACE));
  }
}

void share_largest(DM dm, std::vector<PetscInt>& values) {
  if (PetscSF sf = shared_points(dm)) {
    const std::vector<PetscInt> leaves = values;
    check(PetscSFReduceBegin(sf, MPIU_INT, leaves.data(), values.data(), MPI_MAX));
    check(PetscSFReduceEnd(sf, MPIU_INT, leaves.data(), values.data(), MPI_MAX));
  }
  copy_from_owners(dm, values);
}

}  // namespace sumfact::detail
