#include <sumfact/detail/check/tolerance.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include <sumfact/detail/basis/tensor_tables.hpp>

namespace sumfact::detail {
namespace {

using Gain = Tolerance::Gain;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Infinite if there is a NaN.
double largest(std::span<const double> values) {
  double most = 0;
  for (const double value : values) {
    most = std::isnan(value) ? infinity : std::max(most, std::abs(value));
  }
  return most;
}

/// The largest sum of magnitudes in a row of the matrix that a flow applies.
template <class Entry>
double norm(int rows, int columns, Flow flow, const Entry& entry) {
  std::vector<double> sums(flow == Flow::forward ? rows : columns);
  for (int r = 0; r < rows; ++r) {
    for (int c = 0; c < columns; ++c) {
      sums[flow == Flow::forward ? r : c] += std::abs(entry(r, c));
    }
  }
  return largest(sums);
}

double norm(const std::vector<double>& table, int columns, Flow flow) {
  return norm(static_cast<int>(table.size()) / columns, columns, flow,
              [&](int r, int c) { return table[static_cast<std::size_t>(r) * columns + c]; });
}

Gain gain_of(const Basis1D& axis, Flow flow) {
  const int q = axis.num_points();
  const int p = axis.num_nodes();
  return {norm(q, p, flow, [&](int r, int c) { return axis.interp(r, c); }),
          norm(q, p, flow, [&](int r, int c) { return axis.grad(r, c); })};
}

/// Of a tensor product, by the product rule.
Gain operator*(const Gain& a, const Gain& b) {
  return {a.values * b.values, a.gradients * b.values + a.values * b.gradients};
}

Gain larger_of(const Gain& a, const Gain& b) {
  return {std::max(a.values, b.values), std::max(a.gradients, b.gradients)};
}

/// A kernel may apply G as D B.
Gain quadrature_gain(const std::vector<Basis1D>& axes, Flow flow) {
  Gain gain;
  for (const Basis1D& axis : axes) {
    const Gain direct = gain_of(axis, flow);
    const double d = norm(collocated_derivative(axis), axis.num_points(), flow);
    gain = gain * larger_of(direct, {0, d * direct.values});
  }
  return gain;
}

/// For one point anywhere in the element. A series can be far larger than its function, and that
/// factor goes into the error of one axis at a time.
Gain point_gain(const std::vector<Basis1D>& axes, const std::vector<Basis1D>& series, Flow flow) {
  Gain gain;
  double cancellation = 1;
  for (std::size_t d = 0; d < series.size(); ++d) {
    Gain functions{0, 0};
    constexpr int samples = 23;
    for (int k = 0; k <= samples; ++k) {
      const double x = std::cos(std::numbers::pi * k / samples);
      functions = larger_of(functions, gain_of(axis_at(axes[d], series[d], x), flow));
    }
    const Gain longest = gain_of(series[d], Flow::forward);
    const double summed = flow == Flow::forward ? axes[d].num_nodes() : 1;
    cancellation = std::max({cancellation, summed * longest.values / functions.values,
                             summed * longest.gradients / functions.gradients});
    gain = gain * functions;
  }
  return {cancellation * gain.values, cancellation * gain.gradients};
}

}  // namespace

Basis1D axis_at(const Basis1D& axis, const Basis1D& series, double x) {
  if (!axis.nodes().empty()) {
    return lagrange_on(axis.nodes(), {{x}, {1}});
  }
  std::vector<long double> values(axis.num_nodes());
  std::vector<long double> slopes(axis.num_nodes());
  long double previous = x;
  long double term = 1;
  for (int k = 0; k < series.num_nodes(); ++k) {
    for (int i = 0; i < axis.num_nodes(); ++i) {
      values[i] += series.interp(i, k) * term;
      slopes[i] += series.grad(i, k) * term;
    }
    previous = std::exchange(term, 2 * x * term - previous);
  }
  return Basis1D::from_tables({values.begin(), values.end()}, {slopes.begin(), slopes.end()},
                              {{x}, {1}});
}

Tolerance::Tolerance(const std::vector<Basis1D>& axes, const std::vector<Basis1D>& series,
                     Precision precision)
    : precision_(precision) {
  for (const Basis1D& axis : axes) {
    roundings_ += 2 * (axis.num_nodes() + axis.num_points());
    largest_weight_ *= largest(axis.weights());
  }
  for (const Basis1D& terms : series) {
    degree_ += terms.num_nodes() - 1;
  }
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    at_quadrature_[index_of(flow)] = quadrature_gain(axes, flow);
    at_points_[index_of(flow)] = point_gain(axes, series, flow);
  }
}

Tolerance::Tolerance(const DenseData& tables, Precision precision)
    : precision_(precision), largest_weight_(largest(tables.weights)) {
  const auto points = static_cast<int>(tables.weights.size());
  const auto nodes = static_cast<int>(tables.interp.size()) / points;
  roundings_ += nodes + tables.dim * points;
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    at_quadrature_[index_of(flow)] = {norm(tables.interp, nodes, flow),
                                      norm(tables.grad, nodes, flow)};
  }
}

double Tolerance::of(const Call& call, Role role, Index k, Index component) const {
  const auto size_of = [&](Role array) {
    const Index c = array == Role::x ? 0 : component;
    return call.reads(array) ? largest(call.item(array, k, c).of(call.entries[array])) : 0;
  };
  const bool at_points = call.sites != Sites::quadrature;
  if (call.op == Op::weights) {
    return at_points ? 0 : roundings_ * (precision_.epsilon * largest_weight_ + precision_.least);
  }
  const bool forward = flow_of(call.op) == Flow::forward;
  const Gain gain = (at_points ? at_points_ : at_quadrature_)[index_of(flow_of(call.op))];
  double result =
      forward ? (role == Role::values ? gain.values : gain.gradients) * size_of(Role::nodes)
              : gain.values * size_of(Role::values) + gain.gradients * size_of(Role::gradients);
  double roundings = roundings_;
  // Outside [-1, 1], no polynomial grows faster than Chebyshev's.
  const double growth =
      at_points ? std::cosh(degree_ * std::acosh(std::max(1.0, size_of(Role::x)))) : 1;
  if (at_points) {
    const auto summed = static_cast<double>(forward ? 1 : call.elements[k].count);
    result *= growth * summed;
    roundings += summed;
  }
  result += size_of(role);
  const double functions = growth * (1 + gain.values + gain.gradients);
  const double inputs = size_of(Role::nodes) + size_of(Role::values) + size_of(Role::gradients);
  return 4 * (result + inputs + functions) < precision_.most
             ? roundings * (precision_.epsilon * result + precision_.least * functions)
             : infinity;
}

}  // namespace sumfact::detail
