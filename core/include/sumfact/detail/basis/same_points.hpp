#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace sumfact::detail {

/// Whether two lists of weights, coordinates or entries agree but for the rounding of the tables
/// that users bring, which may be typed in to fewer digits than a double has.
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

}  // namespace sumfact::detail
