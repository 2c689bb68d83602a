// Describes the arrays that an operator reads for each element, so that its kernels can prefetch
// them.
#pragma once

#include <algorithm>
#include <memory>

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/kernels/prefetch.hpp>

namespace sumfact::detail {

/// A View that a user has named after the physics.
struct NamedView {
  UntypedArray array;
  bool is_const;  ///< Otherwise the physics may write to it.
  std::shared_ptr<const void> owner;
};

/// A list of arrays to prefetch. In each, the data of an element is one run of memory.
struct ElementData {
  /// The Views that a user may name.
  static constexpr int capacity = 3;

  /// One array, in which element e has `bytes` bytes that start at `first + e * step`.
  struct Runs {
    const char* first;
    Index step;
    int bytes;
  };

  /// An element with more data than this in one array would not stay in cache until it is used.
  static constexpr int most_element_bytes = 1 << 20;

  Runs arrays[capacity] = {};
  int count = 0;
  int ignored = 0;

  /// Puts an array, whose first index is the element, at the front of the list, to be prefetched
  /// first. Ignores an array whose elements interleave in memory or are too large, and any for
  /// which it has no room.
  void add(const UntypedArray& array) {
    Layout one = array.layout;
    one.extents[0] = 1;
    const Index bytes = span_of(one) * array.bytes;
    const Index step = array.layout.strides[0] * array.bytes;
    if (count < capacity && array.layout.rank > 0 && bytes <= step && bytes <= most_element_bytes) {
      std::copy_backward(arrays, arrays + count, arrays + count + 1);
      ++count;
      arrays[0] = {static_cast<const char*>(array.data), step, static_cast<int>(bytes)};
    } else {
      ++ignored;
    }
  }
};

/// Prefetches the data of `count` elements into a GPU's cache, from each array that has no gaps.
SUMFACT_INLINE void fetch_elements(const ElementData& data, int element, int count) {
  SUMFACT_UNROLL
  for (int k = 0; k < ElementData::capacity; ++k) {
    const ElementData::Runs& runs = data.arrays[k];
    if (k < data.count && runs.step == runs.bytes) {
      fetch_range(runs.first + element * runs.step, count * runs.bytes);
    }
  }
}

}  // namespace sumfact::detail
