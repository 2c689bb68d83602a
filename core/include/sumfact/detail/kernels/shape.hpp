#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

inline constexpr int max_dim = 3;
inline constexpr int max_axis_size = 32;  ///< Nodes or points of an axis, in 2D and 3D.
inline constexpr int max_axis_size_1d = 256;

/// The enumerators of Op.
inline constexpr int num_verbs = index_of(Op::interp_grad_transpose) + 1;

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
/// Contracting an element passes through partials 0 to dim. At partial k the axes below k hold
/// points and the others nodes, so partial 0 is the nodes and partial dim the points.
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

  SUMFACT_INLINE constexpr int extent(int partial, int axis) const {
    return axis < partial ? points[axis] : nodes[axis];
  }

  /// The entries that the first `axes` axes span at a partial.
  SUMFACT_INLINE constexpr int size(int partial, int axes = max_dim) const {
    int product = 1;
    for (int axis = 0; axis < axes; ++axis) {
      product *= extent(partial, axis);
    }
    return product;
  }

  SUMFACT_INLINE constexpr int num_nodes() const { return size(0); }
  SUMFACT_INLINE constexpr int num_points() const { return size(dim); }

  /// The shape of the collocated derivative, which maps these points to themselves.
  SUMFACT_INLINE constexpr Shape at_points() const {
    Shape square = *this;
    for (int axis = 0; axis < max_dim; ++axis) {
      square.nodes[axis] = points[axis];
    }
    return square;
  }

  /// Where a partial result starts in a work array that holds those from 1 to dim - 1 in order.
  /// So `work_offset(dim)` is the size of that array.
  SUMFACT_INLINE constexpr int work_offset(int partial) const {
    int offset = 0;
    for (int below = 1; below < partial; ++below) {
      offset += size(below);
    }
    return offset;
  }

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

  /// The largest `size(partial, axes)` of any partial.
  SUMFACT_INLINE constexpr int largest_size(int axes = max_dim) const {
    int largest = 1;
    for (int partial = 0; partial <= dim; ++partial) {
      largest = larger(largest, size(partial, axes));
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
