// Decides exactly whether strided arrays share memory. An address in an array is a sum of its
// strides, each taken a bounded number of times, so the question is whether such a sum can hit a
// given number. That is hard in general, but takes a few steps for any subviews of one array.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include <sumfact/detail/array.hpp>

namespace sumfact::detail {
namespace {

class BoundedSum {
 public:
  /// Lets the sum have up to `most` of these strides.
  void allow(Index stride, Index most) {
    if (stride > 0 && most > 0) {
      steps_[count_++] = {stride, most};
      reach_ += stride * most;
    }
  }

  void allow(const Layout& layout, Index bytes) {
    for (int r = 0; r < layout.rank; ++r) {
      allow(layout.strides[r] * bytes, layout.extents[r] - 1);
    }
  }

  /// It says yes too if it cannot tell after `tries`, so that nothing unsafe is ever accepted.
  bool can_be(Index target, int& tries) const {
    if (target <= 0 || target >= reach_) {
      return target == 0 || target == reach_;
    }
    Index divisor = 0;
    for (int k = 0; k < count_; ++k) {
      divisor = std::gcd(divisor, steps_[k].stride);
    }
    if (divisor == 0 || target % divisor != 0) {
      return false;
    }
    // The stride with the fewest possible counts is tried, and the others must make up the rest.
    const auto counts = [&](const Step& step) {
      const Index beyond_others = std::max<Index>(0, target - (reach_ - step.stride * step.most));
      return std::pair{divide_up(beyond_others, step.stride),
                       std::min(step.most, target / step.stride)};
    };
    const Step& tried = *std::min_element(
        steps_.begin(), steps_.begin() + count_, [&](const Step& a, const Step& b) {
          return counts(a).second - counts(a).first < counts(b).second - counts(b).first;
        });
    BoundedSum others;
    for (int k = 0; k < count_; ++k) {
      others.allow(steps_[k].stride, &steps_[k] == &tried ? 0 : steps_[k].most);
    }
    for (auto [count, most] = counts(tried); count <= most; ++count) {
      --tries;
      if (tries < 0 || others.can_be(target - count * tried.stride, tries)) {
        return true;
      }
    }
    return false;
  }

  /// Joins each stride to a shorter one whose multiples fill the gaps between its own. That leaves
  /// the same sums, and few strides to try.
  BoundedSum joined() const {
    BoundedSum sorted = *this;
    const auto first = sorted.steps_.begin();
    for (auto next = first; next != first + count_; ++next) {
      std::iter_swap(next, std::min_element(next, first + count_,
                                            [](Step a, Step b) { return a.stride < b.stride; }));
      const auto filler = std::find_if(first, next, [&](Step lower) {
        return lower.most > 0 && next->stride % lower.stride == 0 &&
               next->stride / lower.stride <= lower.most + 1;
      });
      if (filler != next) {
        filler->most += next->stride / filler->stride * std::exchange(next->most, 0);
      }
    }
    BoundedSum result;
    std::for_each(first, first + count_, [&](Step step) { result.allow(step.stride, step.most); });
    return result;
  }

  bool can_be(Index target) const {
    int tries = 100'000;
    return target >= 0 && target <= reach_ && joined().can_be(target, tries);
  }

 private:
  struct Step {
    Index stride;
    Index most;
  };

  std::array<Step, 2 * max_rank + 1> steps_{};
  int count_ = 0;
  Index reach_ = 0;  // The largest sum.
};

}  // namespace

// Two entries coincide if some steps along one index, and any along those of shorter strides, end
// where they began. Steps backwards are counted from the furthest that they can go.
bool has_coinciding_entries(const Layout& layout) {
  for (int r = 0; r < layout.rank && count_of(layout) > 0; ++r) {
    BoundedSum sum;
    sum.allow(layout.strides[r], layout.extents[r] - 2);
    Index target = -layout.strides[r];
    for (int k = 0; k < layout.rank; ++k) {
      if (std::pair(layout.strides[k], k) < std::pair(layout.strides[r], r)) {
        sum.allow(layout.strides[k], 2 * (layout.extents[k] - 1));
        target += layout.strides[k] * (layout.extents[k] - 1);
      }
    }
    if (layout.extents[r] > 1 && sum.can_be(target)) {
      return true;
    }
  }
  return false;
}

// The steps in the second array are counted back from its last entry.
bool share_memory(const UntypedArray& a, const UntypedArray& b) {
  if (count_of(a.layout) == 0 || count_of(b.layout) == 0) {
    return false;
  }
  const auto apart = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.data) -
                                        reinterpret_cast<std::uintptr_t>(a.data));
  BoundedSum sum;
  sum.allow(a.layout, a.bytes);
  sum.allow(b.layout, b.bytes);
  // Entries of one size and alignment coincide whole or not at all. Others may share some bytes.
  const bool are_aligned = a.bytes == b.bytes && apart % a.bytes == 0;
  sum.allow(1, are_aligned ? 0 : a.bytes + b.bytes - 2);
  return sum.can_be(apart + span_of(b.layout) * b.bytes - (are_aligned ? b.bytes : 1));
}

}  // namespace sumfact::detail
