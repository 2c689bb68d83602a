// The two ways in which the kernel of lines.hpp can hold a line in registers and multiply it by a
// table: on the vector units, or on the matrix cores.
#pragma once

#include "basis/kernels/matrix_core.hpp"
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
template <Mapping mapping, int Wave>
struct Lanes;

/// A thread holds a whole line and uses the vector units.
template <int Wave>
struct Lanes<Mapping::lines, Wave> {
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

/// A wave multiplies its lines together, as MatrixCore says.
template <int Wave>
struct Lanes<Mapping::mfma, Wave> {
  using Core = MatrixCore<Wave>;

  static constexpr int per_line = Core::parts;
  static_assert(per_line == Spec::mfma_lanes_per_line);

  __device__ static int line(int thread) { return leader(thread) + Core::line(thread); }
  __device__ static int part(int thread) { return Core::part(thread); }
  __device__ static int leader(int thread) { return Core::first_line(thread); }

  /// Covers the table with blocks, and issues one instruction for each. Entries of `in` past the
  /// end of the line must be zero, and slots of `out` past its end get numbers of no meaning.
  ///
  /// A block that runs past the table repeats its last row or column. A load under a predicate
  /// would make each instruction wait for its own.
  template <class Table>
  __device__ __forceinline__ static void accumulate(const Table& table, const double* in,
                                                    double* out, int thread) {
    constexpr int out_slots = divide_up(Table::rows, per_line);
    repeat<divide_up(Table::rows, Core::rows)>([&](int band) {
      const auto row = table.row(smaller(Core::rows * band + Core::row(thread), Table::rows - 1));
      double sums[Core::slots] = {};
      repeat<divide_up(Table::columns, per_line)>([&](int slot) {
        Core::add_product(row[smaller(per_line * slot + part(thread), Table::columns - 1)],
                          in[slot], sums);
      });
      repeat<Core::slots>([&](int r) {
        if (Core::slots * band + r < out_slots) {
          out[Core::slots * band + r] += sums[r];
        }
      });
    });
  }
};

}  // namespace sumfact::hip::detail
