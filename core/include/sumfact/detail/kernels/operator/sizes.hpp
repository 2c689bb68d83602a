// Pairs the Sizes that the fields of an operator list into the sets that kernels are compiled for.
#pragma once

#include <algorithm>
#include <type_traits>

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// The nodes and points of an axis.
struct AxisSize {
  int nodes;
  int points;
};

/// What one listed type stands for: `count` sizes, each with a node and a point more than the last.
/// AnySizes has none, and a type that is no size -1.
struct ListedSizes {
  AxisSize first;
  int count;
};

template <class Size>
inline constexpr ListedSizes listed_sizes{{}, -1};

template <>
inline constexpr ListedSizes listed_sizes<AnySizes>{{}, 0};

/// A field lists this beside its sizes if only the running program knows what kind of basis it has.
struct OrDense {};

template <>
inline constexpr ListedSizes listed_sizes<OrDense>{{}, 0};

template <int P, int Q>
inline constexpr ListedSizes listed_sizes<Sizes<P, Q>>{{P, Q}, 1};

template <int FirstP, int LastP, int MorePoints>
inline constexpr ListedSizes listed_sizes<SizeRange<FirstP, LastP, MorePoints>>{
    {FirstP, FirstP + MorePoints}, LastP - FirstP + 1};

/// The sizes that one field lists.
template <class... Listed>
struct SizeList {
  static_assert(((listed_sizes<Listed>.count >= 0) && ...),
                "sumfact: only Sizes<P, Q> and SizeRange can follow the types of fields");

  static constexpr int count = (larger(0, listed_sizes<Listed>.count) + ... + 0);
  static constexpr bool may_be_dense = count == 0 || (std::is_same_v<Listed, OrDense> || ...);

  /// The entry at `position`, or the last one if the list is shorter. An empty list gives zeros.
  static constexpr AxisSize at(int position) {
    constexpr ListedSizes all[] = {{}, listed_sizes<Listed>...};
    AxisSize found{};
    for (const ListedSizes& listed : all) {
      if (const int step = smaller(position, listed.count - 1); step >= 0) {
        found = {listed.first.nodes + step, listed.first.points + step};
      }
      position -= listed.count;
    }
    return found;
  }

  /// The nodes of the entry at `position` if that has these points, and else of the first entry
  /// that has. It is 0 if none has.
  static constexpr int nodes_with(int points, int position) {
    int nodes = at(position).points == points ? at(position).nodes : 0;
    for (int k = 0; k < count && nodes == 0; ++k) {
      nodes = at(k).points == points ? at(k).nodes : 0;
    }
    return nodes;
  }
};

/// The sizes of one kernel: the points on an axis, and the nodes of each input and then each
/// output.
template <int Q, int... P>
struct FieldSizes {
  static constexpr int points = Q;

  static constexpr int nodes_of(int field) {
    constexpr int all[] = {P...};
    return all[field];
  }

  template <int Field>
  static constexpr int nodes = nodes_of(Field);

  static constexpr int count = sizeof...(P);
  static constexpr int most_nodes = std::max({P...});
  static constexpr bool complete = ((P > 0) && ...);
  static constexpr bool all_alike = ((P == most_nodes) && ...);
  static constexpr bool any_square = ((P == Q) || ...);
  static constexpr bool all_square = ((P == Q) && ...);
};

/// The SizeList of each input and then each output. There is a set of sizes for each entry of the
/// longest list, rather than for every combination, so that compile time grows with the lists.
template <class... Lists>
struct SizeLists {
  static constexpr int sets = std::max({0, Lists::count...});
  static constexpr bool may_be_dense = (Lists::may_be_dense && ...);

  static constexpr int points_of(int set) {
    int points = 0;
    ((points = points == 0 && Lists::count == sets ? Lists::at(set).points : points), ...);
    return points;
  }

  template <int Set>
  using AtQuadrature = FieldSizes<points_of(Set), Lists::nodes_with(points_of(Set), Set)...>;

  /// At arbitrary points, the quadrature points of a basis play no part.
  template <int Set>
  using AtPoints = FieldSizes<0, Lists::at(Set).nodes...>;
};

}  // namespace sumfact::detail
