// The checks of users' arrays, and the messages with which they refuse one.
#include <sumfact/detail/array.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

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

/// Whether an array has an entry this far from its first. Steps are taken along the longest stride
/// first, which finds any entry of a subview of a contiguous array, and never one that is not
/// there.
bool has_entry_at(Layout layout, Index offset) {
  for (int step = 0; step < layout.rank; ++step) {
    const auto r = std::max_element(layout.strides.begin(), layout.strides.begin() + layout.rank) -
                   layout.strides.begin();
    if (const Index stride = std::exchange(layout.strides[r], 0); stride > 0) {
      offset -= std::min(offset / stride, layout.extents[r] - 1) * stride;
    }
  }
  return offset == 0;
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
  std::array<Index, max_rank> strides{};
  int position = 0;
  int rank = 0;
  bool agrees = true;
  for (const Dimension& dimension : dimensions) {
    if (dimension.name != nullptr) {
      agrees &= layout_.extents[rank] == dimension.extent;
      strides[position] = dimension.extent == 1 ? 0 : layout_.strides[rank];
      ++rank;
    }
    ++position;
  }
  const bool unallocated = layout_.extents == std::array<Index, max_rank>{};
  if (rank != layout_.rank || !(agrees || (unallocated && dimensions.begin()->extent == 0))) {
    refuse(call_, "expected ", name_, " to have extents ", list(dimensions), ", got ",
           list(layout_, layout_.extents));
  }
  if (data_ == nullptr && count() > 0) {
    refuse(call_, "expected ", name_, " to point to memory, got a null pointer");
  }
  return strides;
}

void Argument::check_distinct() const {
  // Some entries must coincide if there are more of them than addresses in their span.
  bool coincide = span() < count();
  for (int a = 0; a < layout_.rank; ++a) {
    for (int b = 0; b < layout_.rank; ++b) {
      // They also do if one step along index b goes nowhere, or as far as some steps along index a.
      const Index low = layout_.strides[a];
      const Index high = layout_.strides[b];
      coincide |= layout_.extents[b] > 1 &&
                  (high == 0 || (a != b && high < low * layout_.extents[a] && high % low == 0));
    }
  }
  if (coincide && count() > 0) {
    refuse(call_, "expected the entries of ", name_, " to be distinct in memory, got extents ",
           list(layout_, layout_.extents), " with strides ", list(layout_, layout_.strides));
  }
}

void Argument::check_apart_from(const Argument& other) const {
  if (count() > 0 && other.count() > 0 &&
      (data_ == other.data_ || contains_an_end_of(other) || other.contains_an_end_of(*this))) {
    refuse(call_, "expected ", name_, " and ", other.name_,
           " to lie apart in memory, got Views that overlap");
  }
}

bool Argument::contains_an_end_of(const Argument& other) const {
  const auto first = static_cast<Index>(reinterpret_cast<std::uintptr_t>(other.data_) -
                                        reinterpret_cast<std::uintptr_t>(data_));
  const Index last = first + (other.span() - 1) * other.bytes_;
  const auto inside = [&](Index byte) {
    return byte >= 0 && byte < span() * bytes_ && has_entry_at(layout_, byte / bytes_);
  };
  return inside(first) || inside(last);
}

}  // namespace sumfact::detail
