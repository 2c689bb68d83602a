// The sizes and properties of a tensor basis that kernels are specialized on, and the sizes of the
// partial results that follow from them.
#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

inline constexpr int max_dim = 3;

/// The most nodes or points that an axis may have: in 2D and 3D, and in 1D.
inline constexpr int max_axis_size = 32;
inline constexpr int max_axis_size_1d = 256;

/// The number of verbs that engines have, which are the first enumerators of Op. To an engine, a
/// curl or a divergence is the `grad` of a vector basis.
inline constexpr int num_verbs = index_of(Op::interp_grad_transpose) + 1;

/// The verbs that apply tables between the nodes and the quadrature points. Their values index
/// arrays of kernels.
inline constexpr Op contractions[] = {Op::interp, Op::grad, Op::interp_transpose,
                                      Op::grad_transpose};
inline constexpr int num_contractions = sizeof(contractions) / sizeof(Op);

/// The way that data moves: forward from the nodes to the points, or transposed from the points to
/// the nodes.
enum class Flow { forward, transposed };

SUMFACT_INLINE constexpr Flow flow_of(Op op) {
  return op == Op::interp_transpose || op == Op::grad_transpose ||
                 op == Op::interp_grad_transpose || op >= Op::curl_transpose
             ? Flow::transposed
             : Flow::forward;
}

/// Whether a verb has gradients at the points.
SUMFACT_INLINE constexpr bool differentiates(Op op) {
  return op == Op::grad || op == Op::grad_transpose || op >= Op::interp_grad;
}

/// All that a kernel may assume of a tensor basis. Axes past `dim` have one node and one point.
///
/// Sum factorization contracts an element one axis at a time. Partial result k is the element after
/// its first k axes are contracted: the axes below k hold points, and the others nodes. So partial
/// result 0 is the values at the nodes, and partial result `dim` those at the points. A transpose
/// passes through the same sizes in reverse. Axis 0 runs fastest in all of them.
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

  /// The number of entries that a partial result has along an axis.
  SUMFACT_INLINE constexpr int extent(int partial, int axis) const {
    return axis < partial ? points[axis] : nodes[axis];
  }

  /// The number of entries that the first `axes` axes of a partial result span. By default that is
  /// its whole size. It is also the stride of axis number `axes`.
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

  /// The number of directions in a verb's array at the points: `dim` for a gradient, else one.
  SUMFACT_INLINE constexpr int directions(Op op) const { return differentiates(op) ? dim : 1; }

  /// The number of lines in an element that a contraction along `axis` works on.
  SUMFACT_INLINE constexpr int lines(int axis) const {
    int product = 1;
    for (int other = 0; other < max_dim; ++other) {
      product *= other == axis ? 1 : extent(axis, other);
    }
    return product;
  }

  /// The largest `lines(axis)` of any axis.
  SUMFACT_INLINE constexpr int most_lines() const {
    int most = 1;
    for (int axis = 0; axis < max_dim; ++axis) {
      most = larger(most, axis < dim ? lines(axis) : 1);
    }
    return most;
  }

  /// The largest `size(partial, axes)` of any partial result.
  SUMFACT_INLINE constexpr int largest_size(int axes = max_dim) const {
    int largest = 1;
    for (int partial = 0; partial <= dim; ++partial) {
      largest = larger(largest, size(partial, axes));
    }
    return largest;
  }

  /// The most nodes or points on any axis.
  SUMFACT_INLINE constexpr int longest_line() const {
    int longest = 1;
    for (int axis = 0; axis < max_dim; ++axis) {
      longest = larger(longest, larger(nodes[axis], points[axis]));
    }
    return longest;
  }
};

}  // namespace sumfact::detail
