// The arrays that an operator is about to read, so that it can ask memory for them early.
#pragma once

#include <algorithm>

#include <sumfact/detail/array.hpp>

namespace sumfact::detail {

/// Arrays in which each element has one run of memory.
struct ElementData {
  static constexpr int capacity = 4;

  struct Runs {
    const char* first;
    Index step;
    int bytes;
  };

  Runs arrays[capacity] = {};
  int count = 0;

  /// Puts it first, to be fetched first. Leaves out an array whose elements interleave, or have
  /// more than a cache could hold.
  template <class T>
  void add(const Array<const T>& array) {
    Layout one = array.layout;
    one.extents[0] = 1;
    const auto bytes = static_cast<Index>(span_of(one) * sizeof(T));
    const auto step = static_cast<Index>(array.layout.strides[0] * sizeof(T));
    if (array.layout.rank > 0 && bytes <= step && bytes <= 1 << 20) {
      std::copy_backward(arrays, arrays + count, arrays + count + 1);
      ++count;
      arrays[0] = {reinterpret_cast<const char*>(array.data), step, static_cast<int>(bytes)};
    }
  }
};

/// Into the second level of a GPU's cache. Only NVIDIA's have an instruction for it, since Hopper.
SUMFACT_INLINE void fetch_range([[maybe_unused]] const char* first, [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // It takes whole blocks of 16 bytes.
  const int skipped = static_cast<int>(-reinterpret_cast<Index>(first) & 15);
  const int whole = (bytes - skipped) & ~15;
  if (whole > 0) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first + skipped), "r"(whole));
  }
#endif
}

}  // namespace sumfact::detail
