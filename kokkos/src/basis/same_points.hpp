// Whether two bases have the same quadrature points.
#pragma once

#include <algorithm>
#include <cmath>

#include "basis/impl.hpp"
#include "host_copy.hpp"

namespace sumfact::detail {

/// Whether two lists of weights or coordinates agree but for the rounding of the tables that users
/// bring, which may be typed in to fewer digits than a double has.
template <class Scalar, class Numbers>
bool agree(const Numbers& a, const Numbers& b) {
  constexpr double roundings = sizeof(Scalar) == sizeof(double) ? 256 : 4;
  double scale = 0;
  double gap = 0;
  for (std::size_t k = 0; k < std::min(a.size(), b.size()); ++k) {
    scale = std::max<double>(scale, std::abs(a[k]));
    gap = std::max<double>(gap, std::abs(a[k] - b[k]));
  }
  return a.size() == b.size() && gap <= roundings * std::numeric_limits<Scalar>::epsilon() * scale;
}

/// Says how the quadrature points of two bases of one dimension differ, if they do.
template <class Scalar, class Exec>
std::string difference_in_points(const Exec& exec, const BasisImpl<Scalar, Exec>& a,
                                 const BasisImpl<Scalar, Exec>& b) {
  const int count = a.sizes().points;
  if (count != b.sizes().points) {
    return text(b.sizes().points, " points in place of ", count);
  }
  if (a.axes().empty() || b.axes().empty()) {
    const bool same = &a == &b || agree<Scalar>(to_host(exec, a.point_weights(), count),
                                                to_host(exec, b.point_weights(), count));
    return same ? "" : "other weights";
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
