// Turns the bases of cells for their faces, and sorts faces into groups whose turned bases agree.
// Bases that are symmetric and alike on all axes give one such group, and others several.
#pragma once

#include <algorithm>
#include <map>
#include <tuple>

#include <sumfact/detail/faces/turn.hpp>

#include "basis/derived.hpp"
#include "counting.hpp"
#include "host_copy.hpp"
#include "labels.hpp"

namespace sumfact::detail {

/// It makes one basis for all turns that give the same tables.
template <class Scalar, class Exec>
class TurnedBases {
 public:
  struct Turned {
    int number;              ///< Among those that have been made.
    std::vector<int> nodes;  ///< As in TurnedBasis.
  };

  /// The bases are on the portable path, which has nothing to compile. Fused kernels need only
  /// their tables. `origin` says whether a host is to use teams.
  TurnedBases(const Exec& exec, const Dispatcher& origin)
      : exec_(exec), options_{Path::portable, origin.derived_options().mapping} {}

  const Turned& turn(const BasisImpl<Scalar, Exec>& basis, FaceSide side, bool gradients) {
    const auto [known, is_new] = turned_.try_emplace({&basis, side.turn, gradients});
    if (is_new) {
      const TurnedBasis tables =
          turn_basis(basis.axes(), turn_of(basis.sizes().dim, side), gradients);
      const auto like = std::find_if(tables_.begin(), tables_.end(), [&](const TurnedBasis& other) {
        return have_like_tables(tables, other);
      });
      known->second = {static_cast<int>(like - tables_.begin()), tables.nodes};
      if (like == tables_.end()) {
        tables_.push_back(tables);
        made_.push_back(make_basis<Scalar>(exec_, tables.axes, options_));
      }
    }
    return known->second;
  }

  const BasisPointer<Scalar, Exec>& basis(const Turned& turned) const {
    return made_[turned.number];
  }

 private:
  const Exec& exec_;
  Options options_;
  std::map<std::tuple<const BasisImpl<Scalar, Exec>*, int, bool>, Turned> turned_;
  std::vector<TurnedBasis> tables_;
  std::vector<BasisPointer<Scalar, Exec>> made_;
};

/// A table (turn, node) for one side of faces with these `turns`. `nodes_of(side)` gives a row.
template <class NodesOf>
std::vector<int> table_by_turn(const std::vector<int>& turns, int side, const NodesOf& nodes_of) {
  std::vector<int> table;
  for (const int both : turns) {
    const FaceSide own = Face::with_turns(both).sides[side];
    const std::vector<int> nodes = nodes_of(own);
    table.resize(FaceSide::turns * nodes.size());
    std::ranges::copy(nodes, table.begin() + own.turn * std::ssize(nodes));
  }
  return table;
}

template <class Exec>
struct FaceGroup {
  std::vector<int> turns;  ///< Each `Face::turns()` that occurs in it.
  int size;
  Kokkos::View<int*, typename Exec::memory_space> members;  ///< It is empty if it has all faces.

  const int* subset() const { return members.size() == 0 ? nullptr : members.data(); }
};

struct IsInGroup {
  const Face* faces;
  const int* group_of_turns;
  int group;

  KOKKOS_FUNCTION bool operator()(Index k) const {
    return group_of_turns[faces[k].turns()] == group;
  }
};

/// Splits faces, among which these `turns` occur, by the list of numbers that `key_of(face)` gives
/// for each of those. Allocates and fences `exec` if there are several groups.
template <class Exec, class KeyOf>
std::vector<FaceGroup<Exec>> split_faces(
    const Exec& exec, const Kokkos::View<Face*, typename Exec::memory_space>& faces,
    const std::vector<int>& turns, const KeyOf& key_of) {
  std::map<std::vector<int>, std::vector<int>> by_key;
  for (const int both : turns) {
    by_key[key_of(Face::with_turns(both))].push_back(both);
  }
  std::vector<FaceGroup<Exec>> groups;
  std::vector<int> group_of_turns(Face::turn_pairs);
  for (const auto& [key, own] : by_key) {
    for (const int both : own) {
      group_of_turns[both] = static_cast<int>(groups.size());
    }
    groups.push_back({own, faces.extent_int(0), {}});
  }
  if (groups.size() > 1) {
    const std::string& label = kernel_labels().geometry;
    const auto table = to_device(exec, label, group_of_turns);
    for (int k = 0; k < std::ssize(groups); ++k) {
      groups[k].members = list_where<int>(exec, label, faces.extent_int(0),
                                          IsInGroup{faces.data(), table.data(), k});
      groups[k].size = groups[k].members.extent_int(0);
    }
  }
  return groups;
}

}  // namespace sumfact::detail
