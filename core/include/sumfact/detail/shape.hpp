#pragma once

#include <sumfact/detail/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

inline constexpr int max_dim = 3;
inline constexpr int max_axis_size = 32;  ///< Nodes or points of an axis, in 2D and 3D.
inline constexpr int max_axis_size_1d = 256;

/// The verbs that contract. Their values index arrays of kernels.
inline constexpr Op contractions[] = {Op::interp, Op::grad, Op::interp_transpose,
                                      Op::grad_transpose};

/// Forward goes from nodes to points.
enum class Flow { forward, transposed };

SUMFACT_INLINE constexpr Flow flow_of(Op op) {
  return op == Op::interp_transpose || op == Op::grad_transpose || op == Op::interp_grad_transpose
             ? Flow::transposed
             : Flow::forward;
}

SUMFACT_INLINE constexpr bool differentiates(Op op) {
  return op == Op::grad || op == Op::grad_transpose || op >= Op::interp_grad;
}

/// All that a kernel may assume of a basis.
///
/// Contracting an element passes through levels 0 to dim. At level k the axes below k hold points
/// and the others nodes, so level 0 is the nodes and level dim the points.
struct Shape {
  int dim = 1;
  int nodes[max_dim] = {1, 1, 1};
  int points[max_dim] = {1, 1, 1};
  bool uniform = false;     ///< Every axis has the same tables.
  bool collocated = false;  ///< B is the identity on every axis.
  bool symmetric = false;   ///< Reversing nodes and points keeps B and negates G, on every axis.

  bool operator==(const Shape&) const = default;

  /// Whether a verb only moves values, and so runs as a Copy.
  SUMFACT_INLINE constexpr bool copies(Op op) const {
    return op == Op::weights || (collocated && !differentiates(op));
  }

  SUMFACT_INLINE constexpr int extent(int level, int axis) const {
    return axis < level ? points[axis] : nodes[axis];
  }

  /// The entries that the first `axes` axes span at a level.
  SUMFACT_INLINE constexpr int size(int level, int axes = max_dim) const {
    int product = 1;
    for (int axis = 0; axis < axes; ++axis) {
      product *= extent(level, axis);
    }
    return product;
  }

  SUMFACT_INLINE constexpr int num_nodes() const { return size(0); }
  SUMFACT_INLINE constexpr int num_points() const { return size(dim); }

  /// The values that a verb has at each point.
  SUMFACT_INLINE constexpr int directions(Op op) const { return differentiates(op) ? dim : 1; }

  /// The lines of an element that a contraction along `axis` works on.
  SUMFACT_INLINE constexpr int lines(int axis) const {
    int product = 1;
    for (int other = 0; other < max_dim; ++other) {
      product *= other == axis ? 1 : extent(axis, other);
    }
    return product;
  }

  SUMFACT_INLINE constexpr int most_lines() const {
    int most = 1;
    for (int axis = 0; axis < max_dim; ++axis) {
      most = larger(most, axis < dim ? lines(axis) : 1);
    }
    return most;
  }

  /// The largest `size(level, axes)` of any level.
  SUMFACT_INLINE constexpr int largest_size(int axes = max_dim) const {
    int largest = 1;
    for (int level = 0; level <= dim; ++level) {
      largest = larger(largest, size(level, axes));
    }
    return largest;
  }

  SUMFACT_INLINE constexpr int longest_line() const {
    int longest = 1;
    for (int axis = 0; axis < max_dim; ++axis) {
      longest = larger(longest, larger(nodes[axis], points[axis]));
    }
    return longest;
  }
};

}  // namespace sumfact::detail
