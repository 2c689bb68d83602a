#include <sumfact/detail/check/tolerance.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <sumfact/detail/basis/tensor_tables.hpp>

namespace sumfact::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The largest sum of magnitudes in a row of the matrix that a flow applies.
template <class Entry>
double norm(int rows, int columns, Flow flow, const Entry& entry) {
  std::vector<double> sums(flow == Flow::forward ? rows : columns);
  for (int r = 0; r < rows; ++r) {
    for (int c = 0; c < columns; ++c) {
      sums[flow == Flow::forward ? r : c] += std::abs(entry(r, c));
    }
  }
  return largest_magnitude(sums);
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

/// What a sum of `count` terms can lose. Beyond a random walk, equal terms all round the same way.
double roundings_of_sum(Index count) {
  const auto terms = static_cast<double>(count);
  return 2 * std::sqrt(terms) + terms / 8;
}

/// The gain of a tensor product, by the product rule.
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

/// What term `k` of an axis adds to the gain of a point, for each unit of its magnitude there. A
/// forward verb sums over the functions, while a transpose keeps them apart.
Gain term_gain(const Polynomials& axis, int k, Flow flow) {
  Gain gain{0, 0};
  for (std::size_t entry = k; entry < axis.values.size(); entry += axis.num_terms()) {
    const Gain own{std::abs(axis.values[entry]), std::abs(axis.slopes[entry])};
    gain = flow == Flow::forward ? Gain{gain.values + own.values, gain.gradients + own.gradients}
                                 : larger_of(gain, own);
  }
  return gain;
}

}  // namespace

Tolerance::Tolerance(const std::vector<Basis1D>& axes, const std::vector<Polynomials>& polynomials,
                     Precision precision)
    : precision_(precision) {
  for (const Basis1D& axis : axes) {
    // The roundings along a line are independent, so their sum grows as a random walk does.
    roundings_ += 2 * std::sqrt(axis.num_nodes() + axis.num_points());
    largest_weight_ *= largest_magnitude(axis.weights());
  }
  for (const Polynomials& axis : polynomials) {
    terms_.push_back({LagrangePolynomials(axis.nodes), {}});
    for (int k = 0; k < axis.num_terms(); ++k) {
      for (const Flow flow : {Flow::forward, Flow::transposed}) {
        terms_.back().gains[index_of(flow)].push_back(term_gain(axis, k, flow));
      }
    }
  }
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    at_quadrature_[index_of(flow)] = quadrature_gain(axes, flow);
  }
}

Tolerance::Tolerance(const DenseData& tables, Precision precision)
    : precision_(precision), largest_weight_(largest_magnitude(tables.weights)) {
  const auto points = static_cast<int>(tables.weights.size());
  const auto nodes = static_cast<int>(tables.interp.size()) / points;
  roundings_ += roundings_of_sum(nodes) + roundings_of_sum(tables.dim * points);
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    at_quadrature_[index_of(flow)] = {norm(tables.interp, nodes, flow),
                                      norm(tables.grad, nodes, flow)};
  }
}

void Tolerance::add(const Tolerance& other) {
  roundings_ = std::max(roundings_, other.roundings_);
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    at_quadrature_[index_of(flow)].values += other.at_quadrature_[index_of(flow)].values;
    at_quadrature_[index_of(flow)].gradients += other.at_quadrature_[index_of(flow)].gradients;
  }
}

Gain Tolerance::gain_at(const Call& call, Index k, Index point) const {
  const auto x = call.item(Role::x, k, 0).of(call.entries[Role::x]);
  Gain gain;
  for (std::size_t d = 0; d < terms_.size(); ++d) {
    const std::vector<Gain>& gains = terms_[d].gains[index_of(flow_of(call.op))];
    const auto terms = terms_[d].polynomials.at(x[d * call.elements[k].count + point]);
    Gain axis{0, 0};
    for (std::size_t term = 0; term < terms.size(); ++term) {
      const auto magnitude = static_cast<double>(std::abs(terms[term]));
      axis.values += magnitude * gains[term].values;
      axis.gradients += magnitude * gains[term].gradients;
    }
    // A kernel's terms are not normalized, so they can overflow well before the functions do.
    gain = gain * (axis.values < std::sqrt(precision_.most) ? axis : Gain{infinity, infinity});
  }
  return gain;
}

double Tolerance::bound(double magnitude, double inputs, Gain gain,
                        double further_roundings) const {
  const double functions = 1 + gain.values + gain.gradients;
  return 4 * (magnitude + inputs + functions) < precision_.most
             ? (roundings_ + further_roundings) *
                   (precision_.epsilon * magnitude + precision_.least * functions)
             : infinity;
}

std::vector<double> Tolerance::of(const Call& call, Role role, Index k, Index component) const {
  const bool at_points = call.sites != Sites::quadrature;
  if (call.op == Op::weights) {
    return {at_points ? 0 : roundings_ * (precision_.epsilon * largest_weight_ + precision_.least)};
  }
  ByRole<double> sizes;
  for (const Role array : {Role::nodes, Role::values, Role::gradients}) {
    sizes[array] = call.reads(array)
                       ? largest_magnitude(call.item(array, k, component).of(call.entries[array]))
                       : 0;
  }
  const double inputs = sizes[Role::nodes] + sizes[Role::values] + sizes[Role::gradients];
  const bool forward = flow_of(call.op) == Flow::forward;
  const auto magnitude = [&](Gain gain) {
    return sizes[role] +
           (forward ? (role == Role::values ? gain.values : gain.gradients) * sizes[Role::nodes]
                    : gain.values * sizes[Role::values] + gain.gradients * sizes[Role::gradients]);
  };
  if (!at_points) {
    const Gain gain = at_quadrature_[index_of(flow_of(call.op))];
    return {bound(magnitude(gain), inputs, gain)};
  }

  std::vector<double> by_point;
  Gain summed{0, 0};
  for (Index point = 0; point < call.elements[k].count; ++point) {
    const Gain gain = gain_at(call, k, point);
    by_point.push_back(bound(magnitude(gain), inputs, gain));
    summed = {summed.values + gain.values, summed.gradients + gain.gradients};
  }
  if (forward) {
    return by_point;
  }
  return {bound(magnitude(summed), inputs, summed, roundings_of_sum(call.elements[k].count))};
}

}  // namespace sumfact::detail
