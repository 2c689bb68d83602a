// The two ways in which the kernel of lines.hpp can hold a line in registers and multiply it by a
// table: on the vector units, or on AMD's matrix cores.
#pragma once

#include <sumfact/hip/detail/vendor.hpp>

#include "basis/kernels/spec.hpp"

namespace sumfact::hip::detail {

/// How the lines of a block are distributed over its threads. Each specialization gives:
///
///   per_line        The threads that share one line.
///   line(thread)    The line that a thread works on.
///   part(thread)    Which of that line's threads it is. It holds entry per_line * r + part in its
///                   register r, which is called slot r.
///   leader(thread)  The first of the lines that are multiplied in one instruction with its own.
///                   The thread must take part whenever that line exists, even if its own does not.
///   accumulate      Computes out += table * in, on the thread's slots.
template <Mapping mapping>
struct Lanes;

/// A thread holds a whole line and uses the vector units.
template <>
struct Lanes<Mapping::lines> {
  static constexpr int per_line = 1;

  __device__ static int line(int thread) { return thread; }
  __device__ static int part(int /*thread*/) { return 0; }

  __device__ static int leader(int thread) { return thread; }

  template <class Table, class Scalar>
  __device__ __forceinline__ static void accumulate(const Table& table, const Scalar* in,
                                                    Scalar* out, int /*thread*/) {
    table.accumulate(in, out);
#if defined(__HIP_DEVICE_COMPILE__)
    // This empty statement forces the results to be computed here. Otherwise AMD's compiler defers
    // the products until their results are stored, and keeps the table in scalar registers until
    // then, which makes them spill.
    SUMFACT_UNROLL
    for (int r = 0; r < Table::rows; ++r) {
      asm volatile("" : : "v"(out[r]));
    }
#endif
  }
};

/// A wave of 64 holds 16 lines as the columns of a matrix, and multiplies them on the matrix cores.
/// Four lanes share each line. The instruction takes its input and leaves its result in this same
/// layout (see `mfma_16x16x4`), so no values need to move between lanes.
template <>
struct Lanes<Mapping::mfma> {
  static constexpr int per_line = Spec::mfma_lanes_per_line;

  // The instruction fixes these sizes.
  static constexpr int wave_lanes = 64;  ///< The lanes that execute it together.
  static constexpr int wave_lines = 16;  ///< The columns of its result: one for each line.
  static constexpr int band_rows = 16;   ///< The rows of its result, and so of the table.
  static constexpr int band_slots = 4;   ///< The entries of its result that each lane holds.

  __device__ static int line(int thread) { return leader(thread) + modulo(thread, wave_lines); }
  __device__ static int part(int thread) {
    return quotient(modulo(thread, wave_lanes), wave_lines);
  }
  __device__ static int leader(int thread) { return quotient(thread, wave_lanes) * wave_lines; }

  /// Covers the table with blocks of 16 rows and 4 columns, padded with zeros, and issues one
  /// instruction for each. Entries of `in` past the end of the line must be zero, since a NaN there
  /// would survive the multiplication by the padding.
  template <class Table>
  __device__ __forceinline__ static void accumulate(const Table& table, const double* in,
                                                    double* out, int thread) {
    constexpr int out_slots = divide_up(Table::rows, per_line);
    SUMFACT_UNROLL
    for (int band = 0; band_rows * band < Table::rows; ++band) {
      const int row = band_rows * band + modulo(thread, band_rows);
      double sum[band_slots] = {};
      SUMFACT_UNROLL
      for (int slot = 0; per_line * slot < Table::columns; ++slot) {
        const int column = per_line * slot + part(thread);
        const bool inside = row < Table::rows && column < Table::columns;
        mfma_16x16x4(inside ? table.row(row)[column] : 0.0, in[slot], sum);
      }
      SUMFACT_UNROLL
      for (int r = 0; r < band_slots; ++r) {
        if (band_slots * band + r < out_slots) {
          out[band_slots * band + r] += sum[r];
        }
      }
    }
  }
};

}  // namespace sumfact::hip::detail
