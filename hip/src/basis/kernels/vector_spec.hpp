// The compile-time description of the kernel in vector.hpp.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>

#include "basis/kernels/spec.hpp"

namespace sumfact::hip::detail {

/// Everything that the kernel is compiled for, except its scalar type.
struct VectorSpec {
  /// That of a scalar basis which is closed on every axis. It moves the array at the points, and is
  /// one of a gradient if that array has several directions.
  Spec points;
  bool is_curl;     ///< Otherwise the basis is one of H(div).
  bool derivative;  ///< Whether the verb is the curl or the divergence.

  /// The terms that one direction of the field gives to the array at the points.
  struct Term {
    int axis;  ///< Along which it is differentiated, or `dim` if it is not.
    int row;
    bool is_negated;
  };

  SUMFACT_INLINE constexpr int terms() const {
    return derivative && is_curl ? points.shape.dim - 1 : 1;
  }

  /// Those of a curl come in the order of their axes.
  SUMFACT_INLINE constexpr Term term(int direction, int number) const {
    const int dim = points.shape.dim;
    if (!derivative || !is_curl) {
      return {derivative ? direction : dim, derivative ? 0 : direction, false};
    }
    const int axis = number + (number >= direction ? 1 : 0);
    return {axis, dim == 2 ? 0 : 3 - axis - direction, direction != (axis + 1) % 3};
  }

  /// That of one direction, which moves only its own nodes.
  SUMFACT_INLINE constexpr Spec part(int direction) const {
    Spec own = points;
    own.op = flow_of(points.op) == Flow::forward ? Op::interp : Op::interp_transpose;
    own.shape.uniform = false;
    own.stage_points = false;
    for (int axis = 0; axis < own.shape.dim; ++axis) {
      own.shape.nodes[axis] -= (axis == direction) == is_curl ? 1 : 0;
    }
    return own;
  }

  /// Where the packed tables of a direction start. Those of all directions are one array.
  SUMFACT_INLINE constexpr int first_entry(int direction) const {
    int count = 0;
    for (int d = 0; d < direction; ++d) {
      count += packed_size(part(d).shape, flow_of(points.op));
    }
    return count;
  }

  SUMFACT_INLINE constexpr int lds_size() const {
    int size = points.lds_size();
    for (int d = 0; d < points.shape.dim; ++d) {
      size = larger(size, part(d).lds_size());
    }
    return size;
  }
};

}  // namespace sumfact::hip::detail
