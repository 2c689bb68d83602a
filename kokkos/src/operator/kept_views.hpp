// Checks, diagonals and matrices call a physics on inputs of their own. What it then writes to the
// Views that were named after it, such as the next state of a material, must not stay there.
#pragma once

#include <vector>

#include <sumfact/detail/operator/element_data.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Exec>
class KeptViews {
 public:
  /// Copies those that are not const. Allocates, and queues work on `exec`.
  KeptViews(const Exec& exec, const std::vector<NamedView>& views);

  /// Puts back what has changed in `count` rows from `first` on, or else in all. It writes no other
  /// entry, since other threads may be reading those. The work is queued on `exec`.
  void restore(const Exec& exec, Index first = 0, Index count = -1) const;

  /// Calls `work()`, and then restores the Views and fences `exec`, also if that throws.
  template <class Work>
  void around(const Exec& exec, const Work& work) const {
    try {
      work();
    } catch (...) {
      finish(exec);
      throw;
    }
    finish(exec);
  }

 private:
  struct Kept {
    UntypedArray array;
    Kokkos::View<std::uint64_t*, typename Exec::memory_space> copy;  ///< It has the same strides.
  };

  void finish(const Exec& exec) const;

  std::vector<Kept> kept_;
};

}  // namespace sumfact::detail
