// The FP64 matrix instructions of both vendors, as one operation: a wave multiplies some lines of
// data by a block of a table that has four columns.
//
// Four lanes share a line. Lane number `part` of them holds entry 4 r + part of it in its register
// r, which is called slot r. The result lies likewise, so no value need move between lanes.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// For waves of 64 lanes, which are AMD's, or of 32, which are NVIDIA's.
template <int Wave>
struct MatrixCore {
  static constexpr bool is_amds = Wave == 64;

  static constexpr int parts = 4;             ///< The lanes of a line, and the columns of a block.
  static constexpr int lines = Wave / parts;  ///< Of one instruction.
  static constexpr int rows = Wave / parts;   ///< Of a block.
  static constexpr int slots = rows / parts;  ///< The entries of the result that each lane holds.

  /// The first of the lines of a thread's wave, and the thread's own among them.
  __device__ static int first_line(int thread) { return quotient(thread, Wave) * lines; }
  __device__ static int line(int thread) {
    return is_amds ? modulo(thread, lines) : quotient(modulo(thread, Wave), parts);
  }

  /// It is also the column of the block's entry that a thread passes.
  __device__ static int part(int thread) {
    return is_amds ? quotient(modulo(thread, Wave), lines) : modulo(thread, parts);
  }

  /// The row of that entry. NVIDIA leaves two adjacent rows of the result in each lane, so the rows
  /// are shuffled to make those four apart.
  __device__ static int row(int thread) {
    return is_amds ? line(thread)
                   : parts * modulo(line(thread), slots) + quotient(line(thread), slots);
  }

  __device__ __forceinline__ static void add_product(double of_table, double of_line,
                                                     double (&sums)[slots]) {
    if constexpr (is_amds) {
      mfma_16x16x4(of_table, of_line, sums);
    } else {
      mma_8x8x4(of_line, of_table, sums);
    }
  }

  /// The same for two sets of lines, which is what Hopper needs to reach its full rate.
  __device__ __forceinline__ static void add_products(double of_table, const double (&of_lines)[2],
                                                      double (&sums)[2][slots]) {
    if constexpr (is_amds) {
      repeat<2>([&](int set) { add_product(of_table, of_lines[set], sums[set]); });
    } else {
      mma_16x8x4(of_lines, of_table, sums);
    }
  }
};

}  // namespace sumfact::hip::detail
