// The elements are sorted once along each direction. Each level then splits all those lists without
// changing their order, so the whole takes time in proportion to n log n.
#include "geometry/box_tree.hpp"

#include <bit>
#include <cstring>
#include <limits>

#include "labels.hpp"
#include "sorting.hpp"

namespace sumfact::detail {

KOKKOS_INLINE_FUNCTION double centre_of(const Box& box, int i) {
  return box.lower[i] / 2 + box.upper[i] / 2;
}

/// Gives each centre a key that sorts as its coordinate does.
struct KeyCentres {
  const Box* boxes;
  int direction;
  std::uint64_t* keys;

  KOKKOS_FUNCTION void operator()(Index e) const {
    const double centre = centre_of(boxes[e], direction);
    std::uint64_t bits = 0;
    memcpy(&bits, &centre, sizeof bits);
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    keys[e] = (bits & sign) != 0 ? ~bits : bits | sign;
  }
};

/// The nodes at one depth, each of which has a run of places in every list.
struct TreeLevel {
  Index elements;
  int depth;

  KOKKOS_FUNCTION Index begin(Index node) const { return node * elements >> depth; }
  KOKKOS_FUNCTION Index middle(Index node) const {
    return (2 * node + 1) * elements >> (depth + 1);
  }
  KOKKOS_FUNCTION Index node_at(Index place) const {
    return (((place + 1) << depth) - 1) / elements;
  }
};

/// Says of each element whether it goes to the second child. `lists` is (direction, place).
struct ChooseHalves {
  TreeLevel level;
  const Box* boxes;
  const Index* lists;
  int dim;
  bool* is_second;

  KOKKOS_FUNCTION void operator()(Index place) const {
    const Index node = level.node_at(place);
    const Index* widest = lists;
    double most = 0;
    for (int i = 0; i < dim; ++i) {
      const Index* const list = lists + i * level.elements;
      const double spread = centre_of(boxes[list[level.begin(node + 1) - 1]], i) -
                            centre_of(boxes[list[level.begin(node)]], i);
      widest = spread > most ? list : widest;
      most = larger(most, spread);
    }
    is_second[widest[place]] = place >= level.middle(node);
  }
};

struct CountSeconds {
  const Index* lists;
  const bool* is_second;
  Index* seconds_before;

  KOKKOS_FUNCTION void operator()(Index k, Index& before, bool is_final) const {
    if (is_final) {
      seconds_before[k] = before;
    }
    before += is_second[lists[k]] ? 1 : 0;
  }
};

struct SplitLists {
  TreeLevel level;
  CountSeconds counted;
  Index* split;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index list = k - k % level.elements;
    const Index node = level.node_at(k - list);
    const Index seconds =
        counted.seconds_before[k] - counted.seconds_before[list + level.begin(node)];
    const Index element = counted.lists[k];
    split[counted.is_second[element] ? list + level.middle(node) + seconds : k - seconds] = element;
  }
};

struct FillLeaves {
  TreeLevel level;
  const Box* given;
  const Index* list;
  Box* boxes;
  int* elements;

  static constexpr double far = std::numeric_limits<double>::infinity();

  KOKKOS_FUNCTION void operator()(Index leaf) const {
    const bool is_empty = level.begin(leaf) == level.begin(leaf + 1);
    elements[leaf] = is_empty ? -1 : static_cast<int>(list[level.begin(leaf)]);
    for (int i = 0; i < max_dim; ++i) {
      boxes[leaf].lower[i] = is_empty ? +far : given[elements[leaf]].lower[i];
      boxes[leaf].upper[i] = is_empty ? -far : given[elements[leaf]].upper[i];
    }
  }
};

struct JoinBoxes {
  Box* boxes;
  Index first;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index node = first + k;
    for (int i = 0; i < max_dim; ++i) {
      boxes[node].lower[i] = smaller(boxes[2 * node].lower[i], boxes[2 * node + 1].lower[i]);
      boxes[node].upper[i] = larger(boxes[2 * node].upper[i], boxes[2 * node + 1].upper[i]);
    }
  }
};

template <class Exec>
BoxTree<Exec>::BoxTree(const Exec& exec, int dim, const Box* boxes, int elements) {
  const std::string& label = kernel_labels().locate;
  const Index size = elements;
  auto lists = allocate<Index>(exec, label, dim * size);
  const auto keys = allocate<std::uint64_t>(exec, label, size);
  for (int i = 0; i < dim; ++i) {
    launch_range(exec, label, size, KeyCentres{boxes, i, keys.data()});
    Kokkos::deep_copy(exec, Kokkos::subview(lists, std::pair{i * size, (i + 1) * size}),
                      sorted_order(exec, label, keys.data(), size, 64));
    fence(exec, label);
  }
  const auto leaves = static_cast<Index>(std::bit_ceil<std::uint64_t>(size));
  const int depth = std::countr_zero<std::uint64_t>(leaves);
  auto split = allocate<Index>(exec, label, dim * size);
  const auto seconds_before = allocate<Index>(exec, label, dim * size);
  const auto is_second = allocate<bool>(exec, label, size);
  for (TreeLevel level{size, 0}; level.depth < depth; ++level.depth) {
    const CountSeconds counting{lists.data(), is_second.data(), seconds_before.data()};
    launch_range(exec, label, size,
                 ChooseHalves{level, boxes, lists.data(), dim, is_second.data()});
    scan_over(exec, label, dim * size, counting);
    launch_range(exec, label, dim * size, SplitLists{level, counting, split.data()});
    std::swap(lists, split);
  }
  boxes_ = allocate<Box>(exec, label, 2 * leaves);
  elements_ = allocate<int>(exec, label, leaves);
  launch_range(
      exec, label, leaves,
      FillLeaves{{size, depth}, boxes, lists.data(), boxes_.data() + leaves, elements_.data()});
  for (Index first = leaves / 2; first > 0; first /= 2) {
    launch_range(exec, label, first, JoinBoxes{boxes_.data(), first});
  }
  fence(exec, label);
}

#define SUMFACT_INSTANTIATE(Class, Exec) template class Class<Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE, BoxTree)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
