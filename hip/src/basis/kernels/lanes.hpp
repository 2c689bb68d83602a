// The two ways in which the lines mapping holds a line and multiplies it by a table.
#pragma once

#include <sumfact/hip/detail/vendor.hpp>

#include "basis/kernels/spec.hpp"

namespace sumfact::hip::detail {

template <Mapping mapping>
struct Lanes;

/// A thread holds a whole line and uses the vector units.
template <>
struct Lanes<Mapping::lines> {
  static constexpr int per_line = 1;

  __device__ static int line(int thread) { return thread; }
  __device__ static int part(int /*thread*/) { return 0; }

  /// The first of the lines that must be multiplied together with this thread's.
  __device__ static int leader(int thread) { return thread; }

  template <class Table, class Scalar>
  __device__ __forceinline__ static void accumulate(const Table& table, const Scalar* in,
                                                    Scalar* out, int /*thread*/) {
    table.accumulate(in, out);
#if defined(__HIP_DEVICE_COMPILE__)
    // Else the compiler puts off the products until their results are stored, and keeps the table
    // in scalar registers until then, which spill.
    SUMFACT_UNROLL
    for (int r = 0; r < Table::rows; ++r) {
      asm volatile("" : : "v"(out[r]));
    }
#endif
  }
};

/// A wave of 64 holds 16 lines as the columns of a matrix, and uses the matrix cores. Four lanes
/// share a line, with entry 4 r + part in slot r. The instruction reads and writes that same
/// layout.
template <>
struct Lanes<Mapping::mfma> {
  static constexpr int per_line = 4;

  __device__ static int line(int thread) { return leader(thread) + modulo(thread, 16); }
  __device__ static int part(int thread) { return quotient(modulo(thread, 64), 16); }
  __device__ static int leader(int thread) { return quotient(thread, 64) * 16; }

  /// Slots past the end of `in` must hold zeros.
  template <class Table>
  __device__ __forceinline__ static void accumulate(const Table& table, const double* in,
                                                    double* out, int thread) {
    constexpr int out_slots = divide_up(Table::rows, per_line);
    SUMFACT_UNROLL
    for (int band = 0; 16 * band < Table::rows; ++band) {
      const int row = 16 * band + modulo(thread, 16);
      double sum[4] = {};
      SUMFACT_UNROLL
      for (int slot = 0; per_line * slot < Table::columns; ++slot) {
        const int column = per_line * slot + part(thread);
        const bool inside = row < Table::rows && column < Table::columns;
        mfma_16x16x4(inside ? table.row(row)[column] : 0.0, in[slot], sum);
      }
      SUMFACT_UNROLL
      for (int r = 0; r < 4; ++r) {
        if (4 * band + r < out_slots) {
          out[4 * band + r] += sum[r];
        }
      }
    }
  }
};

}  // namespace sumfact::hip::detail
