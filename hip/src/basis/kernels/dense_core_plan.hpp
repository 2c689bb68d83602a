// The compile-time description of the kernel in dense_cores.hpp.
#pragma once

#include <sumfact/detail/kernels/basis/dense.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

struct DenseCorePlan {
  static constexpr int sets = 2;           ///< Of lines, for each wave.
  static constexpr int min_occupancy = 3;  ///< As in Spec.

  DenseSide in;
  DenseSide out;
  Order order;
  int wave;
  int threads;
  int rows;     ///< Those whose sums a block holds at a time: whole bands of MatrixCore.
  int columns;  ///< Those that its tiles hold at a time: whole blocks of MatrixBlocks.

  SUMFACT_INLINE constexpr int items() const { return sets * threads / MatrixBlocks::columns; }

  /// The distance between items in a tile with `count` entries of each. The four lanes of an item
  /// take adjacent entries, so an odd multiple of four keeps them all in different banks.
  SUMFACT_INLINE static constexpr int pitch(int count) { return count | MatrixBlocks::columns; }

  /// The rows of the result that pass through LDS at a time. AMD has room for fewer.
  SUMFACT_INLINE constexpr int stored_rows() const { return smaller(rows, 1024 / wave); }

  /// The tiles of the inputs and of the matrix lie side by side, and that of the result replaces
  /// them.
  SUMFACT_INLINE constexpr int lds_size() const {
    return larger(items() * pitch(columns) + rows * columns, items() * pitch(stored_rows()));
  }
};

}  // namespace sumfact::hip::detail
