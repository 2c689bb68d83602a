#include <sumfact/detail/basis/interval.hpp>

#include <algorithm>
#include <cmath>

#include <sumfact/detail/message.hpp>

namespace sumfact::detail {

bool coincide(double a, double b, Interval interval) {
  constexpr double rounding = 1e-13;
  return std::abs(a - b) <= rounding * std::max(std::abs(interval.lower), std::abs(interval.upper));
}

namespace {

bool holds(Interval interval, const std::vector<double>& coordinates) {
  return std::all_of(coordinates.begin(), coordinates.end(), [&](double x) {
    return coincide(x, std::clamp(x, interval.lower, interval.upper), interval);
  });
}

/// As `interval_of`, but the nodes may lie outside it.
std::optional<Interval> interval_of_rule(const Basis1D& axis) {
  long double length = 0;
  long double moment = 0;
  long double second_moment = 0;
  for (int point = 0; point < axis.num_points(); ++point) {
    length += axis.weights()[point];
    moment += static_cast<long double>(axis.weights()[point]) * axis.points()[point];
    second_moment += static_cast<long double>(axis.weights()[point]) * axis.points()[point] *
                     axis.points()[point];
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
  // Any weights give some interval. A rule that is exact for quadratics bears it out. One of lower
  // order needs nodes or points at both ends, or one of the two usual intervals.
  const auto is_spanned_by = [&](const std::vector<double>& coordinates) {
    const auto [least, most] = std::minmax_element(coordinates.begin(), coordinates.end());
    return !coordinates.empty() && coincide(*least, found.lower, found) &&
           coincide(*most, found.upper, found);
  };
  const long double variance = second_moment / length - moment * moment / (length * length);
  constexpr double moment_rounding = 1e-8;
  const bool is_borne_out = std::abs(12 * variance / (length * length) - 1) <= moment_rounding ||
                            is_spanned_by(axis.nodes()) || is_spanned_by(axis.points()) ||
                            is_spanned_by({-1, 1}) || is_spanned_by({0, 1});
  return is_borne_out && holds(found, axis.points()) ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<Interval> interval_of(const Basis1D& axis) {
  const std::optional<Interval> found = interval_of_rule(axis);
  return found && holds(*found, axis.nodes()) ? found : std::nullopt;
}

std::string mismatch_of_intervals(std::span<const Basis1D> axes) {
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const std::vector<double>& nodes = axes[d].nodes();
    const std::optional<Interval> rule = interval_of_rule(axes[d]);
    if (!rule || nodes.empty()) {
      continue;
    }
    const double middle = (rule->lower + rule->upper) / 2;
    const bool in_one_half =
        holds({rule->lower, middle}, nodes) || holds({middle, rule->upper}, nodes);
    if (!holds(*rule, nodes) || (in_one_half && nodes.size() > 1)) {
      const auto [least, most] = std::minmax_element(nodes.begin(), nodes.end());
      return text("nodes and a rule on one interval, but on axis ", d, " the nodes span [", *least,
                  ", ", *most, "] and the rule integrates over [", rule->lower, ", ", rule->upper,
                  "]");
    }
  }
  return "";
}

}  // namespace sumfact::detail
