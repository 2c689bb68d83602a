// Software prefetching, which keeps memory busy while a core computes. The cache lines of the next
// chunk are listed in advance, and the products on the current chunk prefetch them at an even pace.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {

/// A position in a list of addresses to prefetch, and the pace at which to go through it. Kernels
/// work on a local copy while they loop, so that it stays in registers. A default cursor prefetches
/// nothing.
struct Cursor {
  /// The pace is rarely a whole number of cache lines, so it is a fixed-point number.
  static constexpr int fraction_bits = 16;
  static constexpr Index whole_line = 1 << fraction_bits;

  const std::uintptr_t* lines = nullptr;
  Index pace = 0;  ///< The cache lines to prefetch in each advance, times `whole_line`.
  Index due = 0;   ///< Those of all advances so far, in the same unit.

  /// Prefetches the cache lines that are due. Kernels call this after each small piece of work. The
  /// arguments 0 and 2 ask for a read into the second level of cache, which can have several times
  /// as many requests in flight as the first.
  SUMFACT_INLINE void advance(Index steps = 1) {
    const std::uintptr_t* next = lines + (due >> fraction_bits);
    due += pace * steps;
    for (const std::uintptr_t* const end = lines + (due >> fraction_bits); next != end; ++next) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a line may lie outside the array.
      __builtin_prefetch(reinterpret_cast<const void*>(*next), 0, 2);
    }
  }
};

/// Lists the cache lines of a verb's next chunk, both input and output. The hardware's own
/// prefetcher is not enough: it runs ahead only while it sees loads, which stop during the
/// products, and it cannot follow the many short rows of a chunk in LayoutLeft.
template <class Scalar>
class Lookahead {
 public:
  /// The list is kept in `addresses`, which has space for `capacity` of them.
  Lookahead(std::uintptr_t* addresses, int capacity) : lines_(addresses), capacity_(capacity) {}

  /// Returns a cursor that prefetches the chunk `next` over `advances` advances. It must not be
  /// advanced more often than that. Chunks all have the same strides, so only the first call builds
  /// the list, and later calls shift its addresses.
  Cursor aim(const Chunk<Scalar>& next, DenseSides sides, Index advances) {
    const std::uintptr_t in = address(next.in.data);
    const std::uintptr_t out = address(next.out.data);
    if (count_ == 0) {
      list(next.in, next.items, sides.in);
      inputs_ = count_;
      list(next.out, next.items, sides.out);
      pace_ = count_ * Cursor::whole_line / larger<Index>(1, advances);
    } else {
      shift(0, inputs_, in - in_);
      shift(inputs_, count_, out - out_);
    }
    in_ = in;
    out_ = out;
    return {lines_, pace_};
  }

 private:
  static std::uintptr_t address(const Scalar* data) {
    return reinterpret_cast<std::uintptr_t>(data);
  }

  void shift(int first, int end, std::uintptr_t bytes) {
    std::for_each(lines_ + first, lines_ + end, [=](std::uintptr_t& line) { line += bytes; });
  }

  /// Appends an address in each cache line of `items` items of an array, while there is space.
  template <class T>
  void list(const ItemArray<T>& field, int items, DenseSide side) {
    constexpr Index line = cache_line_bytes / sizeof(Scalar);
    struct Loop {
      Index stride;
      Index count;
    };
    std::array<Loop, 3> loops{
        {{field.entry, side.entries}, {field.direction, side.directions}, {field.item, items}}};
    std::sort(loops.begin(), loops.end(), [](Loop a, Loop b) { return a.stride < b.stride; });

    // From the smallest stride up, merge the indices that skip no whole cache line into one run of
    // memory. The remaining indices say where the runs start.
    Index run = 1;
    for (Loop& loop : loops) {
      if (loop.stride < run + line) {
        run += (std::exchange(loop.count, 1) - 1) * loop.stride;
      }
    }
    // The addresses in a run are counted back from its last entry. That may miss its first cache
    // line, which it usually shares with the chunk before.
    for (Index k = 0; k < loops[0].count * loops[1].count * loops[2].count; ++k) {
      const T* const first = field.data + k % loops[0].count * loops[0].stride +
                             k / loops[0].count % loops[1].count * loops[1].stride +
                             k / loops[0].count / loops[1].count * loops[2].stride;
      for (Index at = (run - 1) % line; at < run && count_ < capacity_; at += line) {
        lines_[count_++] = address(first + at);
      }
    }
  }

  std::uintptr_t* lines_;
  int capacity_;
  int count_ = 0;
  int inputs_ = 0;  // The addresses of the input come first in the list, and there are this many.
  Index pace_ = 0;
  // Where the chunk that is listed starts in each array.
  std::uintptr_t in_ = 0;
  std::uintptr_t out_ = 0;
};

}  // namespace sumfact::detail::simd
