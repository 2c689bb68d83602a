// Values that an operator reads or writes at each of its points, such as the state of a material.
// See docs/physics.md.
#pragma once

#include <sumfact/detail/views.hpp>

namespace sumfact {

namespace detail {
template <class T, class View>
struct PointData {
  View view;
};
}  // namespace detail

/// An input or an output that is bound to `data(elem, entry, point)`, and has no place in `apply`.
/// `T` is a scalar or a Tensor, whose entries count row by row. A scalar may drop `entry`. On faces
/// the first index is the row of their list, and at Points the View is `data(point, entry)`.
///
/// The operator shares the View, which has its scalar and any layout. LayoutRight is the fastest.
/// Only `apply` writes an output, whatever its `Update`, and that may overlap no other array.
template <class T, class View>
detail::PointData<T, View> point_data(const View& data) {
  static_assert(
      detail::rank_of<View>() >= 1 && detail::rank_of<View>() <= 3,
      "sumfact: point data must be a View (elem, entry, point), or at Points (point, entry)");
  return {data};
}

}  // namespace sumfact
