#include "numbering.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace sumfact::detail {

PlexNumbering::PlexNumbering(const PlexMesh& mesh, const LagrangeElement& element,
                             const petsc::SpaceOptions& options) {
  const ReferenceCell& reference = mesh.cell();
  std::map<Entity, std::vector<int>> nodes = element.nodes_by_entity();
  if (options.continuity == petsc::Continuity::discontinuous) {
    nodes = {{reference.whole(), std::vector<int>(element.size())}};
    std::iota(nodes.begin()->second.begin(), nodes.begin()->second.end(), 0);
  }
  const std::vector<int> starts = number_points(mesh, nodes, options.components);

  // The cells around an edge or a face agree on the order of its nodes, since they all list its
  // corners by the global numbers of their vertices.
  std::map<std::vector<int>, std::vector<int>> known_orders;
  std::vector<int> by_vertex(reference.num_corners());
  std::vector<int> corners;
  indices.resize(Index{mesh.shapes().num_cells()} * element.size());
  for (PetscInt cell = 0; cell < mesh.shapes().num_cells(); ++cell) {
    const Closure closure(mesh.dm(), reference, cell);
    std::iota(by_vertex.begin(), by_vertex.end(), 0);
    std::ranges::sort(by_vertex, {},
                      [&](int corner) { return mesh.global_number(closure.vertex(corner)); });
    for (const auto& [entity, inside] : nodes) {
      const std::vector<int>* order = &inside;
      if (inside.size() > 1 && entity != reference.whole()) {
        corners.clear();
        std::ranges::copy_if(by_vertex, std::back_inserter(corners),
                             [own = entity](int k) { return (own >> k & 1) != 0; });
        const auto [known, is_new] = known_orders.try_emplace(corners);
        if (is_new) {
          known->second = element.agreed_order(entity, corners);
        }
        order = &known->second;
      }
      int unknown = starts[closure.point(entity)];
      for (const int node : *order) {
        indices[Index{cell} * element.size() + node] = unknown++;
      }
    }
  }
  fix(mesh, options, starts);
  counts_ = std::vector<int>();
}

std::vector<int> PlexNumbering::number_points(const PlexMesh& mesh,
                                              const std::map<Entity, std::vector<int>>& nodes,
                                              int components) {
  // Points take their turn as the cells first meet them, so that neighbours lie close in memory.
  enum Kind { shared, interior, ghost };
  std::vector<PetscInt> turns[ghost + 1];
  counts_.assign(mesh.num_points(), 0);
  std::int64_t sizes[ghost + 1] = {};
  for (PetscInt cell = 0; cell < mesh.shapes().num_cells(); ++cell) {
    const Closure closure(mesh.dm(), mesh.cell(), cell);
    for (const auto& [entity, inside] : nodes) {
      const PetscInt point = closure.point(entity);
      if (std::exchange(counts_[point], static_cast<int>(inside.size())) == 0) {
        const Kind kind = !mesh.is_own(point) ? ghost : point == cell ? interior : shared;
        turns[kind].push_back(point);
        sizes[kind] += std::ssize(inside);
      }
    }
  }
  all = over_ranks(mesh.comm(), sizes[shared] + sizes[interior], MPI_SUM);
  const std::int64_t most =
      over_ranks(mesh.comm(), sizes[shared] + sizes[interior] + sizes[ghost], MPI_MAX);
  if (all > std::numeric_limits<PetscInt>::max() / components ||
      most > std::numeric_limits<int>::max() / components) {
    refuse_on_all("petsc::Space",
                  "expected a Vec whose size fits a PetscInt, and on each rank an int, got ", all,
                  " unknowns of ", components, " components");
  }
  own = static_cast<int>(sizes[shared] + sizes[interior]);
  first = static_cast<PetscInt>(sum_before(mesh.comm(), own));
  std::vector<int> starts(mesh.num_points());
  std::vector<PetscInt> globals(mesh.num_points());
  int next = 0;
  for (const std::vector<PetscInt>& points : turns) {
    for (const PetscInt point : points) {
      starts[point] = std::exchange(next, next + counts_[point]);
      globals[point] = mesh.is_own(point) ? first + starts[point] : 0;
    }
  }
  copy_from_owners(mesh.dm(), globals);
  for (const PetscInt point : turns[ghost]) {
    for (int k = 0; k < counts_[point]; ++k) {
      ghosts.push_back(globals[point] + k);
    }
  }
  return starts;
}

void PlexNumbering::fix(const PlexMesh& mesh, const petsc::SpaceOptions& options,
                        const std::vector<int>& starts) {
  is_fixed.assign(Index{local()} * options.components, 0);
  for (const petsc::Fixed& fixed : options.fixed) {
    // A vertex may be fixed by a face that only another rank has.
    std::vector<PetscInt> marks(mesh.num_points());
    for (const PetscInt face : mesh.find("petsc::Space", fixed.faces, 1)) {
      const Closure closure(mesh.dm(), mesh.cell(), support_of(mesh.dm(), face)[0]);
      closure.each_within(closure.entity(face), [&](PetscInt point) { marks[point] = 1; });
    }
    share_largest(mesh.dm(), marks);
    for (int c = 0; c < options.components; ++c) {
      const bool holds = fixed.components.empty() || std::ranges::count(fixed.components, c) > 0;
      for (PetscInt point = 0; holds && point < mesh.num_points(); ++point) {
        for (int k = 0; k < marks[point] * counts_[point]; ++k) {
          is_fixed[Index{starts[point] + k} * options.components + c] = 1;
        }
      }
    }
  }
}

}  // namespace sumfact::detail
