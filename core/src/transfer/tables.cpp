#include <sumfact/detail/transfer/tables.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// Rules may be any numbers here. So this refuses only where both look like true rules on different
/// intervals, and the nodes do not span the same one either.
void check_same_interval(const Interpolation& names, const Basis1D& from, const Basis1D& to,
                         std::size_t d) {
  const std::optional<Interval> a = interval_of(from);
  const std::optional<Interval> b = interval_of(to);
  const auto span = [](const Basis1D& axis) {
    const auto [lower, upper] = std::minmax_element(axis.nodes().begin(), axis.nodes().end());
    return Interval{*lower, *upper};
  };
  const auto differ = [](Interval x, Interval y) {
    return !coincide(x.lower, y.lower, x) || !coincide(x.upper, y.upper, x);
  };
  if (a && b && differ(*a, *b) && differ(span(from), span(to))) {
    refuse(names.call, "expected both bases on one reference element, but on axis ", d, " the ",
           names.from, " one lies on [", a->lower, ", ", a->upper, "] and the ", names.to,
           " one on [", b->lower, ", ", b->upper, "]");
  }
}

}  // namespace

std::vector<Basis1D> transfer_tables(const Interpolation& names, std::span<const Basis1D> from,
                                     std::span<const Basis1D> to) {
  for (const auto& [axes, name] : {std::pair{from, names.from}, std::pair{to, names.to}}) {
    if (const std::string why = mismatch_of_intervals(axes); !why.empty()) {
      refuse(names.call, "expected the ", name, " basis to have ", why);
    }
  }
  std::vector<Basis1D> axes;
  for (std::size_t d = 0; d < from.size(); ++d) {
    const std::vector<double>& nodes = to[d].nodes();
    if (from[d].nodes().empty() || nodes.empty()) {
      refuse(names.call, "expected tensor bases with nodes, but axis ", d, " of the ",
             nodes.empty() ? names.to : names.from, " one comes from tables");
    }
    check_same_interval(names, from[d], to[d], d);
    axes.push_back(lagrange_on(from[d].nodes(), {nodes, std::vector<double>(nodes.size(), 1)}));
  }
  return axes;
}

DenseData transfer_tables(const DenseData& coarse, const DenseData& fine, double epsilon) {
  // The solve may lose a third of the digits, and the spaces must agree to half of them.
  const double least_independence = std::cbrt(epsilon);
  const double most_residual = std::sqrt(epsilon);
  const auto points = static_cast<int>(fine.weights.size());
  // Derivatives may tell apart what values cannot. They are scaled to count as much as the values.
  const double scale = largest_magnitude(fine.interp) /
                       std::max(largest_magnitude(fine.grad), largest_magnitude(fine.interp));
  const auto stacked = [&](const DenseData& basis) {
    std::vector<double> rows = basis.interp;
    std::transform(basis.grad.begin(), basis.grad.end(), std::back_inserter(rows),
                   [=](double slope) { return scale * slope; });
    return rows;
  };
  const Fit fit = least_squares(stacked(fine), stacked(coarse), (1 + fine.dim) * points);
  if (!(fit.independence >= least_independence)) {
    refuse("Transfer", "expected enough points to tell the fine functions apart, got ", points,
           " for ", fine.interp.size() / points, " functions");
  }
  if (!(fit.residual <= most_residual)) {
    refuse("Transfer", "expected the fine basis to span the coarse one at the same points, but it ",
           "misses it by ", fit.residual);
  }
  // Only the values of this basis are used.
  return {1, fit.x, std::vector<double>(fit.x.size()),
          std::vector<double>(fine.interp.size() / points, 1)};
}

}  // namespace sumfact::detail
