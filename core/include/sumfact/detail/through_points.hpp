// A gradient can also be had by interpolating, then applying the collocated table D along each
// axis.
#pragma once

#include <sumfact/detail/shape.hpp>

namespace sumfact::detail {

/// Compares multiplications. Directly, the first axis is contracted twice and each next once more.
constexpr bool cheaper_through_points(const Shape& shape) {
  int saved = 0;
  for (int axis = 0; axis < smaller(shape.dim, max_dim); ++axis) {
    const int repeats = smaller(axis + 2, shape.dim) - 1;
    saved += repeats * shape.size(axis) * shape.points[axis];
    saved -= shape.num_points() * shape.points[axis];
  }
  return saved > 0;
}

}  // namespace sumfact::detail
