#include <sumfact/detail/transfer/tables.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// Rules play no part in a transfer, and may be any numbers. So this refuses only where both look
/// like true rules on different intervals, and the nodes do not span the same one either.
void check_same_interval(const Basis1D& coarse, const Basis1D& fine, std::size_t d) {
  const std::optional<Interval> a = interval_of(coarse);
  const std::optional<Interval> b = interval_of(fine);
  const auto span = [](const Basis1D& axis) {
    const auto [lower, upper] = std::minmax_element(axis.nodes().begin(), axis.nodes().end());
    return Interval{*lower, *upper};
  };
  const auto differ = [](Interval x, Interval y) {
    return !coincide(x.lower, y.lower, x) || !coincide(x.upper, y.upper, x);
  };
  if (a && b && differ(*a, *b) && differ(span(coarse), span(fine))) {
    refuse("Transfer", "expected both bases on one reference element, but on axis ", d,
           " the coarse one lies on [", a->lower, ", ", a->upper, "] and the fine one on [",
           b->lower, ", ", b->upper, "]");
  }
}

}  // namespace

std::vector<Basis1D> transfer_tables(std::span<const Basis1D> coarse,
                                     std::span<const Basis1D> fine) {
  std::vector<Basis1D> axes;
  for (std::size_t d = 0; d < coarse.size(); ++d) {
    const std::vector<double>& nodes = fine[d].nodes();
    if (coarse[d].nodes().empty() || nodes.empty()) {
      refuse("Transfer", "expected tensor bases with nodes, but axis ", d, " of the ",
             nodes.empty() ? "fine" : "coarse", " one comes from tables");
    }
    check_same_interval(coarse[d], fine[d], d);
    axes.push_back(lagrange_on(coarse[d].nodes(), {nodes, std::vector<double>(nodes.size(), 1)}));
  }
  return axes;
}

DenseData transfer_tables(const DenseData& coarse, const DenseData& fine, double epsilon) {
  // The solve may lose a third of the digits, and the spaces must agree to half of them.
  const double least_independence = std::cbrt(epsilon);
  const double most_residual = std::sqrt(epsilon);
  const auto points = static_cast<int>(fine.weights.size());
  // Derivatives may tell apart what values cannot. They are scaled to count as much as the values.
  const auto largest = [](const std::vector<double>& table) {
    return std::abs(*std::max_element(
        table.begin(), table.end(), [](double a, double b) { return std::abs(a) < std::abs(b); }));
  };
  const double scale = largest(fine.interp) / std::max(largest(fine.grad), largest(fine.interp));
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
