// Keeps memory busy while a core computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "simd/kernels.hpp"

namespace sumfact::detail::simd {

/// Where kernels are in the list of a Lookahead. They keep a copy in registers while they loop.
struct Cursor {
  const std::uintptr_t* lines = nullptr;
  int count = 0;
  int quota = 1;
  int position = 0;

  /// Is called after each small piece of work. Asks for the second level of cache, which can have
  /// several times as many lines under way as the first.
  SUMFACT_INLINE void advance() {
    const int end = smaller(position + quota, count);
    for (int k = position; k < end; ++k) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a line may lie outside the array.
      __builtin_prefetch(reinterpret_cast<const void*>(lines[k]), 0, 2);
    }
    position += quota;
  }
};

/// Lists the cache lines of the next chunk, to be fetched evenly through the work on this one.
/// Hardware fetches ahead only while it sees loads, and cannot follow the rows of LayoutLeft.
template <class Scalar>
class Lookahead {
 public:
  /// `room` is for `capacity` addresses.
  Lookahead(std::uintptr_t* room, int capacity) : lines_(room), capacity_(capacity) {}

  /// The cursor to advance during the chunk before `next`.
  Cursor& aim(const Chunk<Scalar>& next, DenseSides sides) {
    const std::uintptr_t in = address(next.in.data);
    const std::uintptr_t out = address(next.out.data);
    if (cursor_.count == 0) {
      list(next.in, next.items, sides.in);
      inputs_ = cursor_.count;
      list(next.out, next.items, sides.out);
      cursor_.lines = lines_;
      cursor_.quota = first_quota;
    } else {
      shift(0, inputs_, in - in_);
      shift(inputs_, cursor_.count, out - out_);
      cursor_.quota = divide_up(cursor_.count, larger(1, cursor_.position / cursor_.quota));
    }
    in_ = in;
    out_ = out;
    cursor_.position = 0;
    return cursor_;
  }

 private:
  /// A guess. From then on, the last chunk tells how many pieces of work there are.
  static constexpr int first_quota = 3;

  static std::uintptr_t address(const Scalar* data) {
    return reinterpret_cast<std::uintptr_t>(data);
  }

  void shift(int first, int end, std::uintptr_t bytes) {
    std::for_each(lines_ + first, lines_ + end, [=](std::uintptr_t& line) { line += bytes; });
  }

  template <class T>
  void list(const Field<T>& field, int items, DenseSide side) {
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
      for (Index at = (run - 1) % line; at < run && cursor_.count < capacity_; at += line) {
        lines_[cursor_.count++] = address(first + at);
      }
    }
  }

  std::uintptr_t* lines_;
  int capacity_;
  int inputs_ = 0;
  std::uintptr_t in_ = 0;
  std::uintptr_t out_ = 0;
  Cursor cursor_;
};

}  // namespace sumfact::detail::simd
