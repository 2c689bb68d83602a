#include <sumfact/detail/basis/interval.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {

bool coincide(double a, double b, Interval interval) {
  constexpr double rounding = 1e-13;
  return std::abs(a - b) <= rounding * std::max(std::abs(interval.lower), std::abs(interval.upper));
}

std::optional<Interval> interval_of(const Basis1D& axis) {
  long double length = 0;
  long double moment = 0;
  for (int point = 0; point < axis.num_points(); ++point) {
    length += axis.weights()[point];
    moment += static_cast<long double>(axis.weights()[point]) * axis.points()[point];
  }
  if (!(length > 0)) {
    return std::nullopt;
  }
  Interval found{static_cast<double>(moment / length - length / 2),
                 static_cast<double>(moment / length + length / 2)};
  for (const double node : axis.nodes()) {
    found.lower = coincide(node, found.lower, found) ? node : found.lower;
    found.upper = coincide(node, found.upper, found) ? node : found.upper;
  }
  const auto holds = [&](const std::vector<double>& coordinates) {
    return std::all_of(coordinates.begin(), coordinates.end(), [&](double x) {
      return coincide(x, std::clamp(x, found.lower, found.upper), found);
    });
  };
  return holds(axis.points()) && holds(axis.nodes()) ? std::optional(found) : std::nullopt;
}

}  // namespace sumfact::detail
