// What each vendor's plan asks of the blocks of a fused kernel. All else in a plan follows from
// this and from the operator's sizes.
#pragma once

#include <sumfact/detail/architecture.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

struct BlockBudget {
  /// A block of more threads would leave each too few registers for a physics.
  static constexpr int most_threads = 832;

  int wave;
  int least_fill;    ///< The percentage of a block's lanes that must have work.
  int unit_threads;  ///< Those that should be resident on a compute unit, and so share its LDS.
  int unit_bytes;    ///< That LDS.
  int block_bytes;   ///< The most of it that one block can have.

  /// A GPU that runs the other vendor's plan keeps its own waves and its own limits.
  static constexpr BlockBudget of(Vendor plan, const Architecture& gpu) {
    if (plan == Vendor::nvidia) {
      return {gpu.wave, 80, 768, gpu.unit_lds, gpu.largest_lds};
    }
    // Three waves of 64 on each of four SIMDs keep enough loads in flight.
    const Architecture amd = gpu.is_nvidia() ? architecture_of("gfx942") : gpu;
    return {gpu.wave, 90, amd.unit_lds / amd.wave_lds * amd.wave,
            smaller(amd.unit_lds, gpu.unit_lds), smaller(amd.largest_lds, gpu.largest_lds)};
  }

  /// The fewest elements that fill the waves of a block, if each takes so many threads and at least
  /// so many bytes. Should no block be so full, it takes the fullest. It is 0 if not even one fits.
  constexpr int items(int threads, int bytes) const {
    int best = 0;
    for (int count = 1; count * threads <= most_threads && count * bytes <= block_bytes &&
                        fill(best * threads) < least_fill;
         ++count) {
      best = best == 0 || fill(count * threads) > fill(best * threads) ? count : best;
    }
    return best;
  }

  /// A block's share of the LDS. If it needs more, fewer blocks are resident and each has more.
  constexpr int share(int threads, int least_bytes) const {
    const int blocks =
        smaller(divide_up(unit_threads, round_up(threads, wave)), unit_bytes / least_bytes);
    return smaller(block_bytes, unit_bytes / blocks);
  }

 private:
  /// Lines of a contraction fill the waves of a small block badly, so it counts as one of two
  /// waves.
  constexpr int fill(int threads) const {
    return 100 * threads / larger(2 * wave, round_up(threads, wave));
  }
};

}  // namespace sumfact::hip::detail
