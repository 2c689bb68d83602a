// Sum factorization: which one-dimensional contractions a set of derivatives takes, and in which
// order. sweep.hpp unrolls a schedule into a kernel. The SIMD recorder and the planner of tiles
// read one at run time.
#pragma once

#include <sumfact/detail/kernels/derivatives.hpp>

namespace sumfact::detail {

/// The tables of an axis. B takes nodes to values at the points and G to derivatives there. The
/// collocated derivative D takes values at the points to derivatives, so that D B = G.
enum class LineTable { values, derivatives, collocated };

/// One table applied along one axis, as it runs forward. `from` and `to` name partial results by
/// the part that they are to become, so everything starts from part 0. Its transpose runs from `to`
/// back to `from`.
struct Contraction {
  int axis = 0;
  LineTable table = LineTable::values;
  int from = 0;
  int to = 0;

  /// Whether `from` is still needed afterwards. The transpose then adds to it.
  bool keeps_input = false;
};

enum class AxisOrder { ascending, descending };

/// Each derivative is finished before the next is begun, so few partial results exist at once.
struct Schedule {
  /// A 3D gradient with no D takes the most: G three times, B three times after those, and B three
  /// times for the value.
  SUMFACT_INLINE static constexpr int most_steps(int dim) { return dim * (dim + 3) / 2; }

  Contraction steps[max_dim * (max_dim + 3) / 2] = {};
  int count = 0;

  /// `collocated_axes` has a bit for each axis whose derivative is to come from D rather than G.
  SUMFACT_INLINE constexpr Schedule(int dim, Derivatives wanted, unsigned collocated_axes = 0,
                                    AxisOrder order = AxisOrder::ascending) {
    const Derivatives from_d{wanted.bits & collocated_axes << 1};
    unsigned pending = wanted.bits;  // The parts that have yet to branch off from part 0.
    for (int k = 0; k < dim; ++k) {
      const int axis = axis_at(k, dim, order);
      if (wanted.has(1 + axis) && !from_d.has(1 + axis)) {
        pending &= ~(2U << axis);
        steps[count++] = {axis, LineTable::derivatives, 0, 1 + axis, pending != 0};
        for (int later = k + 1; later < dim; ++later) {
          steps[count++] = {axis_at(later, dim, order), LineTable::values, 1 + axis, 1 + axis};
        }
      }
      if (pending != 0) {
        steps[count++] = {axis, LineTable::values, 0, 0};
      }
    }
    for (int axis = 0; axis < dim; ++axis) {
      if (from_d.has(1 + axis)) {
        pending &= ~(2U << axis);
        steps[count++] = {axis, LineTable::collocated, 0, 1 + axis, pending != 0};
      }
    }
  }

  /// The transposed flow takes the steps in reverse.
  SUMFACT_INLINE constexpr Contraction step(Flow flow, int k) const {
    return steps[flow == Flow::forward ? k : count - 1 - k];
  }

  /// The part whose memory can hold part 0 on the way. If the value is not wanted, that is the
  /// derivative that is found last, which then replaces it.
  SUMFACT_INLINE constexpr int home_of_value() const {
    return steps[count - 1].keeps_input ? 0 : steps[count - 1].to;
  }

 private:
  SUMFACT_INLINE static constexpr int axis_at(int k, int dim, AxisOrder order) {
    return order == AxisOrder::ascending ? k : dim - 1 - k;
  }
};

/// Whether a gradient takes fewer multiplications with D on every axis than with G.
SUMFACT_INLINE constexpr bool collocation_is_cheaper(const Shape& shape) {
  int saved = 0;
  for (int axis = 0; axis < smaller(shape.dim, max_dim); ++axis) {
    // With G, the first axis is contracted twice, and each further axis once more.
    const int repeats = smaller(axis + 2, shape.dim) - 1;
    saved += repeats * shape.size(axis) * shape.points[axis];
    saved -= shape.num_points() * shape.points[axis];
  }
  return saved > 0;
}

}  // namespace sumfact::detail
