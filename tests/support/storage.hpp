// An argument of a verb on the host, with any strides. What lies between its entries is NaN.
#pragma once

#include <array>
#include <limits>
#include <numeric>
#include <vector>

namespace sumfact::tests {

/// Indices (elem, comp, dir, entry).
using Extents = std::array<int, 4>;

struct Arrangement {
  const char* name;
  std::array<int, 4> fastest_first;
  int entry_step = 1;  ///< The smallest stride.
  int gap = 0;         ///< After each run of an index.
};

inline constexpr Arrangement layout_right{"right", {3, 2, 1, 0}};
inline constexpr Arrangement layout_left{"left", {0, 1, 2, 3}};
inline constexpr Arrangement ceed_order{"libCEED", {3, 0, 1, 2}};
inline constexpr Arrangement padded_rows{"padded", {3, 2, 1, 0}, 1, 3};
inline constexpr Arrangement scattered{"scattered", {1, 3, 0, 2}, 2, 1};

struct Storage {
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  static constexpr std::size_t margin = 3;  ///< Before the first entry and after the last.

  Extents extents;
  std::array<std::size_t, 4> strides{};
  std::vector<double> words;

  Storage(Extents sizes, const Arrangement& arrangement) : extents(sizes) {
    std::size_t stride = arrangement.entry_step;
    for (const int index : arrangement.fastest_first) {
      strides[index] = stride;
      stride = stride * extents[index] + arrangement.gap;
    }
    words.assign(stride + 2 * margin, nan);
  }

  int items() const { return extents[0] * extents[1]; }
  int item_size() const { return extents[2] * extents[3]; }

  /// Items count (elem, comp), and their values (dir, entry), each with the last index fastest.
  std::size_t position(int item, int value) const {
    return margin + item / extents[1] * strides[0] + item % extents[1] * strides[1] +
           value / extents[3] * strides[2] + value % extents[3] * strides[3];
  }

  double operator()(int item, int value) const { return words[position(item, value)]; }

  template <class Value>
  void fill(const Value& value_of) {
    for (int item = 0; item < items(); ++item) {
      for (int value = 0; value < item_size(); ++value) {
        words[position(item, value)] = value_of(item, value);
      }
    }
  }
};

}  // namespace sumfact::tests
