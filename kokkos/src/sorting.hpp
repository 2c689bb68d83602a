// A radix sort, made of scans. Kokkos's own sorts bins of equal width before version 4, which takes
// quadratic time on the keys of a graded mesh.
#pragma once

#include <cstdint>
#include <utility>

#include "counting.hpp"

namespace sumfact::detail {

struct CountZeroBits {
  const std::uint64_t* keys;
  int bit;

  KOKKOS_FUNCTION void operator()(Index k, Index& zeros) const {
    zeros += (keys[k] >> bit & 1) == 0 ? 1 : 0;
  }
};

/// A scan that moves the items whose key has a bit set behind the others, each kind in its order.
struct SplitByBit {
  const std::uint64_t* keys;
  int bit;
  Index zeros;
  const Index* from;  ///< It is null for the items in their own order.
  Index* to;

  KOKKOS_FUNCTION void operator()(Index k, Index& ones, bool is_final) const {
    const Index item = from == nullptr ? k : from[k];
    const bool is_set = (keys[item] >> bit & 1) != 0;
    if (is_final) {
      to[is_set ? zeros + ones : k - ones] = item;
    }
    ones += is_set ? 1 : 0;
  }
};

/// The numbers of `size` keys, which have up to so many `bits`, in the order of those keys. Equal
/// ones keep their order. Allocates and fences `exec`.
template <class Exec>
Kokkos::View<Index*, typename Exec::memory_space> sorted_order(const Exec& exec,
                                                               const std::string& label,
                                                               const std::uint64_t* keys,
                                                               Index size, int bits) {
  auto order = allocate<Index>(exec, label, size);
  auto next = allocate<Index>(exec, label, size);
  for (int bit = 0; bit < larger(1, bits); ++bit) {
    const Index zeros = count_over(exec, label, size, CountZeroBits{keys, bit});
    if (bit == 0 || (zeros > 0 && zeros < size)) {
      scan_over(exec, label, size,
                SplitByBit{keys, bit, zeros, bit == 0 ? nullptr : order.data(), next.data()});
      std::swap(order, next);
    }
  }
  return order;
}

}  // namespace sumfact::detail
