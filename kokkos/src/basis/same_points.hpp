// Whether two bases have the same quadrature points.
#pragma once

#include <sumfact/detail/basis/same_points.hpp>

#include "basis/impl.hpp"
#include "host_copy.hpp"

namespace sumfact::detail {

/// Says how the quadrature points of two bases of one dimension differ, if they do.
template <class Scalar, class Exec>
std::string difference_in_points(const Exec& exec, const BasisImpl<Scalar, Exec>& a,
                                 const BasisImpl<Scalar, Exec>& b) {
  const int count = a.sizes().points;
  if (count != b.sizes().points) {
    return text(b.sizes().points, " points in place of ", count);
  }
  if (&a == &b) {
    return "";
  }
  if (a.axes().empty() || b.axes().empty()) {
    if (!agree<Scalar>(to_host(exec, a.point_weights(), count),
                       to_host(exec, b.point_weights(), count))) {
      return "other weights";
    }
    // A dense basis has no coordinates, but its tables show them if it spans the linear functions.
    return are_other_points(a.monomials(exec).offsets, b.monomials(exec).offsets)
               ? "other points, or the same in another order: a tensor basis has the first axis "
                 "fastest"
               : "";
  }
  for (int d = 0; d < a.sizes().dim; ++d) {
    if (!agree<Scalar>(a.axes()[d].points(), b.axes()[d].points())) {
      return text("other points on axis ", d);
    }
    if (!agree<Scalar>(a.axes()[d].weights(), b.axes()[d].weights())) {
      return text("other weights on axis ", d);
    }
  }
  return "";
}

}  // namespace sumfact::detail
