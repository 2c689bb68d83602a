// Launches kernels that work entry by entry on rows of one length, as those between verbs do.
#pragma once

#include <limits>
#include <string>

#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// The adjacent entries of a row that one thread takes. A host takes many, so that the loops over
/// them vectorize, and a GPU one, so that its accesses coalesce.
template <int Width>
struct Strip {
  static constexpr int width = Width;

  Index row;
  Index start;  ///< In its row.
  Index first;  ///< Among the entries of all rows.
  int count;
};

template <int Width, class Kernel>
struct StripKernel {
  static constexpr Index most_narrow = std::numeric_limits<int>::max();

  Kernel kernel;
  Index length;
  Index strips;

  /// A call that was left in a loop over a strip would stop a host from vectorizing it.
  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index thread) const {
    // A GPU takes longer to divide in 64 bits than to do the work of a strip.
    const Index row = thread < strips ? 0
                      : thread <= most_narrow
                          ? quotient(static_cast<int>(thread), static_cast<int>(strips))
                          : thread / strips;
    const Index start = (thread - row * strips) * Width;
    const int count = Width == 1 ? 1 : static_cast<int>(smaller<Index>(Width, length - start));
    kernel(Strip<Width>{row, start, row * length + start, count});
  }
};

/// Calls `kernel(strip)` on all of `rows` rows with `length` entries each. `MaxThreads` is as in
/// `launch_range`.
template <int MaxThreads = 0, class Exec, class Kernel>
void launch_strips(const Exec& exec, const std::string& label, Index rows, Index length,
                   const Kernel& kernel) {
  constexpr int width = is_host<Exec> ? 128 : 1;
  const Index strips = divide_up<Index>(length, width);
  launch_range<MaxThreads>(exec, label, rows * strips,
                           StripKernel<width, Kernel>{kernel, length, strips});
}

}  // namespace sumfact::detail
