// Keeps memory busy while a core computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {

/// Where kernels are in the list of a Lookahead. They keep a copy in registers while they loop.
struct Cursor {
  static constexpr Index whole_line = 1 << 16;

  const std::uintptr_t* next = nullptr;
  Index pace = 0;  ///< For each advance, in parts of a line.
  Index owed = 0;

  /// Is called after each small piece of work. Asks for the second level of cache, which can have
  /// several times as many lines under way as the first.
  SUMFACT_INLINE void advance() {
    for (owed += pace; owed > 0; owed -= whole_line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a line may lie outside the array.
      __builtin_prefetch(reinterpret_cast<const void*>(*next++), 0, 2);
    }
  }
};

/// Lists the cache lines of the next chunk, to be fetched evenly through the work on this one.
/// Hardware fetches ahead only while it sees loads, and cannot follow the rows of LayoutLeft.
template <class Scalar>
class Lookahead {
 public:
  /// `room` is for `capacity` addresses.
  Lookahead(std::uintptr_t* room, int capacity) : lines_(room), capacity_(capacity) {}

  /// The cursor to advance, at most `advances` times, during the chunk before `next`.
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

    // Indices that skip no line make one run.
    Index run = 1;
    for (Loop& loop : loops) {
      if (loop.stride < run + line) {
        run += (std::exchange(loop.count, 1) - 1) * loop.stride;
      }
    }
    // Counted from its end, since a run shares its first line with the chunk before.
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
  int inputs_ = 0;
  Index pace_ = 0;
  std::uintptr_t in_ = 0;
  std::uintptr_t out_ = 0;
};

}  // namespace sumfact::detail::simd
