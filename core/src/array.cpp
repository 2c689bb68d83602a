// The checks of users' arrays, and the messages with which they refuse one.
#include <sumfact/detail/array.hpp>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// Formats the extents or the strides of an array, as in "(8, 27)".
std::string list(const Layout& layout, const std::array<Index, max_rank>& values) {
  std::string joined;
  for (int r = 0; r < layout.rank; ++r) {
    joined += text(r == 0 ? "" : ", ", values[r]);
  }
  return "(" + joined + ")";
}

/// Formats the extents that an array should have, as in "(elem = 8, node = 27)".
std::string list(std::initializer_list<Dimension> dimensions) {
  std::string joined;
  for (const Dimension& dimension : dimensions) {
    if (dimension.name != nullptr) {
      joined += text(joined.empty() ? "" : ", ", dimension.name, " = ", dimension.extent);
    }
  }
  return "(" + joined + ")";
}

}  // namespace

Index count_of(const Layout& layout) {
  Index product = layout.rank == 0 ? 0 : 1;
  for (int r = 0; r < layout.rank; ++r) {
    product *= layout.extents[r];
  }
  return product;
}

Index span_of(const Layout& layout) {
  Index last = 0;
  for (int r = 0; r < layout.rank; ++r) {
    last += (layout.extents[r] - 1) * layout.strides[r];
  }
  return count_of(layout) == 0 ? 0 : last + 1;
}

std::array<Index, max_rank> Argument::match(std::initializer_list<Dimension> dimensions) const {
  const Layout& layout = array_.layout;
  std::array<Index, max_rank> strides{};
  int position = 0;
  int rank = 0;
  bool agrees = true;
  for (const Dimension& dimension : dimensions) {
    if (dimension.name != nullptr) {
      agrees &= layout.extents[rank] == dimension.extent;
      strides[position] = dimension.extent == 1 ? 0 : layout.strides[rank];
      ++rank;
    }
    ++position;
  }
  const bool unallocated = layout.extents == std::array<Index, max_rank>{};
  if (rank != layout.rank || !(agrees || (unallocated && dimensions.begin()->extent == 0))) {
    refuse(call_, "expected ", name_, " to have extents ", list(dimensions), ", got ",
           list(layout, layout.extents));
  }
  if (array_.data == nullptr && count_of(layout) > 0) {
    refuse(call_, "expected ", name_, " to point to memory, got a null pointer");
  }
  return strides;
}

void Argument::check_distinct() const {
  const Layout& layout = array_.layout;
  if (has_coinciding_entries(layout)) {
    refuse(call_, "expected the entries of ", name_, " to be distinct in memory, got extents ",
           list(layout, layout.extents), " with strides ", list(layout, layout.strides));
  }
}

void Argument::check_apart_from(const Argument& other) const {
  if (share_memory(array_, other.array_)) {
    refuse(call_, "expected ", name_, " and ", other.name_,
           " to lie apart in memory, got Views that overlap");
  }
}

}  // namespace sumfact::detail
