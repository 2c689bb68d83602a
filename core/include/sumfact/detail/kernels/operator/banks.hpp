// A model of shared memory, with which the layouts of tiles are chosen.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// The widest wave stands for a whole team. No GPU has more banks than this.
inline constexpr int sampled_threads = 64;

/// Counts the cycles that shared memory takes to serve the scalar at `offset_of(thread)` to each
/// thread of a sample. It serves `banks` threads at a time, in as many cycles as the busiest bank
/// has requests.
SUMFACT_CALLS_EITHER_SIDE
template <class OffsetOf>
SUMFACT_INLINE constexpr int bank_cycles(int threads, int banks, const OffsetOf& offset_of) {
  int total = 0;
  for (int first = 0; first < smaller(threads, int{sampled_threads}); first += banks) {
    int hits[sampled_threads] = {};
    int most = 0;
    for (int thread = first; thread < smaller(threads, first + banks); ++thread) {
      most = larger(most, ++hits[modulo(offset_of(thread), banks)]);
    }
    total += most;
  }
  return total;
}

}  // namespace sumfact::detail
