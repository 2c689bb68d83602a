// The kernel for verbs that contract nothing. Collocated interpolation is a copy, and `weights` is
// a copy whose input has stride 0 between items.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// Copies or adds the input of a batch to its output.
///
/// It views each group as a matrix of items and entries, oriented so that a row runs along the
/// output's smaller stride, and numbers the scalars row after row. A block of `lanes` threads takes
/// a chunk of `lanes * depth` consecutive scalars, and each thread takes `depth` of them, `lanes`
/// apart, so that the stores coalesce.
template <class Scalar>
struct Copy {
  /// The scalars that one thread copies. That many loads in flight fill the memory pipeline, and
  /// amortize the 64-bit division with which the thread finds its first row.
  static constexpr int depth = 8;

  struct Strides {
    Index column;
    Index row;
  };

  Batch<Scalar> batch;
  Index columns;  ///< The length of a row.
  Index size;     ///< The number of scalars in a group.
  Strides in;
  Strides out;
  int lanes;

  Copy(const Batch<Scalar>& part, int item_size, int lane_count)
      : batch(part),
        columns(item_size),
        size(part.items * item_size),
        in{part.in.entry, part.in.item},
        out{part.out.entry, part.out.item},
        lanes(lane_count) {
    if (part.out.item < part.out.entry) {
      columns = part.items;
      in = {part.in.item, part.in.entry};
      out = {part.out.item, part.out.entry};
    }
    column_step_ = lanes % columns;
    row_step_ = lanes / columns;
  }

  /// The number of chunks in a group.
  Index chunks() const { return divide_up<Index>(size, lanes * depth); }

  /// Does the work of thread `lane` on one chunk.
  SUMFACT_INLINE void operator()(Index group, Index chunk, int lane) const {
    const Index first = chunk * lanes * depth + lane;
    const Index row = first / columns;
    Index column = first - row * columns;
    Index from = group * batch.in.group + row * in.row + column * in.column;
    Index to = group * batch.out.group + row * out.row + column * out.column;
    const int left = static_cast<int>(smaller<Index>(size - first, lanes * depth));

    Scalar values[depth] = {};
    Index targets[depth] = {};
    SUMFACT_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k * lanes < left) {
        values[k] = batch.in.data[from];
      }
      targets[k] = to;
      column += column_step_;
      const bool wraps = column >= columns;
      column -= wraps ? columns : 0;
      from += advance(in, wraps);
      to += advance(out, wraps);
    }
    if (batch.update == Update::add) {
      SUMFACT_UNROLL
      for (int k = 0; k < depth; ++k) {
        values[k] += k * lanes < left ? batch.out.data[targets[k]] : Scalar{};
      }
    }
    SUMFACT_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k * lanes < left) {
        batch.out.data[targets[k]] = values[k];
      }
    }
  }

 private:
  /// The distance in an array from one of a thread's scalars to its next. `wraps` says that the
  /// column has passed the end of a row.
  SUMFACT_INLINE Index advance(const Strides& strides, bool wraps) const {
    const Index step = row_step_ * strides.row + column_step_ * strides.column;
    return wraps ? step + strides.row - columns * strides.column : step;
  }

  // A step of `lanes` scalars, as columns and whole rows.
  Index column_step_ = 0;
  Index row_step_ = 0;
};

/// Calls `launch(copy, chunks)` on parts of a batch that each fit one grid.
template <class Scalar, class Launch>
void for_each_copy(const Batch<Scalar>& batch, int item_size, int lanes, const Launch& launch) {
  // `for_each_launch` splits a batch between items. It is given runs of as many items as one chunk
  // holds, or of a single item that spans several chunks, and so several blocks.
  const Index run = larger(1, lanes * Copy<Scalar>::depth / item_size);
  const Index blocks_per_run = divide_up<Index>(run * item_size, lanes * Copy<Scalar>::depth);
  for_each_launch(batch, run, blocks_per_run, [&](const Batch<Scalar>& part, int) {
    const Copy<Scalar> copy(part, item_size, lanes);
    launch(copy, static_cast<int>(copy.chunks()));
  });
}

}  // namespace sumfact::detail
