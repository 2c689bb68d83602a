// Reorients the bases of cells for their faces, and sorts faces into groups whose reoriented bases
// agree. Bases that are symmetric and alike on all axes give one such group, and others several.
#pragma once

#include <algorithm>
#include <map>
#include <tuple>

#include <sumfact/detail/faces/orientation.hpp>

#include "basis/derived.hpp"
#include "counting.hpp"
#include "host_copy.hpp"
#include "labels.hpp"

namespace sumfact::detail {

/// Says why a basis has no values on its faces, or on `interior` ones, if it has none.
template <class Scalar, class Exec>
std::string obstacle_to_faces(const BasisImpl<Scalar, Exec>& basis, bool interior) {
  return basis.simplex() ? "" : obstacle_to_faces(basis.axes(), interior);
}

/// It makes one basis for all orientations that give the same tables.
template <class Scalar, class Exec>
class ReorientedBases {
 public:
  struct Reoriented {
    int number;              ///< Among those that have been made.
    std::vector<int> nodes;  ///< As in ReorientedBasis.
  };

  /// The bases are on the portable path, which has nothing to compile. Fused kernels need only
  /// their tables. `origin` says whether a host is to use teams.
  ReorientedBases(const Exec& exec, const Dispatcher& origin)
      : exec_(exec), options_{Path::portable, origin.derived_options().mapping} {}

  const Reoriented& reorient(const BasisImpl<Scalar, Exec>& basis, FaceSide side, bool gradients) {
    const auto [known, is_new] = reoriented_.try_emplace({&basis, side.orientation, gradients});
    if (is_new) {
      const SimplexTables* const simplex = basis.simplex();
      ReorientedBasis tables =
          simplex
              ? simplex->reorient(side, gradients)
              : reorient_basis(basis.axes(), orientation_of(basis.sizes().dim, side), gradients);
      const auto like = std::ranges::find_if(tables_, [&](const ReorientedBasis& other) {
        return simplex ? align_nodes(tables, other) : have_like_tables(tables, other);
      });
      known->second = {static_cast<int>(like - tables_.begin()), tables.nodes};
      if (like == tables_.end()) {
        tables_.push_back(tables);
        made_.push_back(simplex ? make_basis<Scalar>(exec_, tables.dense, options_)
                                : make_basis<Scalar>(exec_, tables.axes, options_));
      }
    }
    return known->second;
  }

  const BasisPointer<Scalar, Exec>& basis(const Reoriented& reoriented) const {
    return made_[reoriented.number];
  }

 private:
  const Exec& exec_;
  Options options_;
  std::map<std::tuple<const BasisImpl<Scalar, Exec>*, int, bool>, Reoriented> reoriented_;
  std::vector<ReorientedBasis> tables_;
  std::vector<BasisPointer<Scalar, Exec>> made_;
};

/// A table (orientation, node) for one side of faces with these `orientations`. `nodes_of(side)`
/// gives a row.
template <class NodesOf>
std::vector<int> table_by_orientation(const std::vector<int>& orientations, int side,
                                      const NodesOf& nodes_of) {
  std::vector<int> table;
  for (const int both : orientations) {
    const FaceSide own = Face::with_orientations(both).sides[side];
    const std::vector<int> nodes = nodes_of(own);
    table.resize(FaceSide::orientations * nodes.size());
    std::ranges::copy(nodes, table.begin() + own.orientation * std::ssize(nodes));
  }
  return table;
}

template <class Exec>
struct FaceGroup {
  std::vector<int> orientations;  ///< Each `Face::orientations()` that occurs in it.
  int size;
  Kokkos::View<int*, typename Exec::memory_space> members;  ///< It is empty if it has all faces.

  const int* subset() const { return members.size() == 0 ? nullptr : members.data(); }
};

struct IsInGroup {
  const Face* faces;
  const int* group_of_orientations;
  int group;

  KOKKOS_FUNCTION bool operator()(Index k) const {
    return group_of_orientations[faces[k].orientations()] == group;
  }
};

/// Splits faces, among which these `orientations` occur, by the list of numbers that `key_of(face)`
/// gives for each of those. Allocates and fences `exec` if there are several groups.
template <class Exec, class KeyOf>
std::vector<FaceGroup<Exec>> split_faces(
    const Exec& exec, const Kokkos::View<Face*, typename Exec::memory_space>& faces,
    const std::vector<int>& orientations, const KeyOf& key_of) {
  std::map<std::vector<int>, std::vector<int>> by_key;
  for (const int both : orientations) {
    by_key[key_of(Face::with_orientations(both))].push_back(both);
  }
  std::vector<FaceGroup<Exec>> groups;
  std::vector<int> group_of_orientations(Face::orientation_pairs);
  for (const auto& [key, own] : by_key) {
    for (const int both : own) {
      group_of_orientations[both] = static_cast<int>(groups.size());
    }
    groups.push_back({own, faces.extent_int(0), {}});
  }
  if (groups.size() > 1) {
    const std::string& label = kernel_labels().geometry;
    const auto table = to_device(exec, label, group_of_orientations);
    for (int k = 0; k < std::ssize(groups); ++k) {
      groups[k].members = list_where<int>(exec, label, faces.extent_int(0),
                                          IsInGroup{faces.data(), table.data(), k});
      groups[k].size = groups[k].members.extent_int(0);
    }
  }
  return groups;
}

}  // namespace sumfact::detail
