#include <sumfact/detail/points/polynomials.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace sumfact::detail {

LagrangePolynomials::LagrangePolynomials(std::vector<double> nodes) : nodes_(std::move(nodes)) {
  const auto [lowest, highest] = std::minmax_element(nodes_.begin(), nodes_.end());
  scale_ = nodes_.size() == 1 ? 1 : 4 / (static_cast<long double>(*highest) - *lowest);
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    weights_.push_back(weight(node, scale_));
  }
}

long double LagrangePolynomials::weight(int node, long double scale) const {
  long double product = 1;
  for (int other = 0; other < std::ssize(nodes_); ++other) {
    product *= other == node ? 1 : scale * (static_cast<long double>(nodes_[node]) - nodes_[other]);
  }
  return 1 / product;
}

std::vector<long double> LagrangePolynomials::at(long double x) const {
  std::vector<long double> values = weights_;
  long double below = 1;
  long double above = 1;
  for (std::size_t k = 0, mirror = nodes_.size() - 1; k < nodes_.size(); ++k, --mirror) {
    values[k] *= below;
    values[mirror] *= above;
    below *= scale_ * (x - nodes_[k]);
    above *= scale_ * (x - nodes_[mirror]);
  }
  return values;
}

long double LagrangePolynomials::slope(int i, int k) const {
  const long double node = nodes_[k];
  if (i != k) {
    return weights_[i] / weights_[k] / (node - nodes_[i]);
  }
  long double sum = 0;
  for (int other = 0; other < std::ssize(nodes_); ++other) {
    sum += other == k ? 0 : 1 / (node - nodes_[other]);
  }
  return sum;
}

std::optional<Polynomials> polynomials_of(const Basis1D& axis) {
  const int p = axis.num_nodes();
  std::vector<double> distinct = axis.points();
  distinct.insert(distinct.end(), axis.nodes().begin(), axis.nodes().end());
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  Polynomials found{axis.nodes(), {}, {}, distinct.front(), distinct.back()};

  if (axis.nodes().empty()) {
    // P terms hold a basis of the usual degree, and one for each point holds any other.
    const auto most = static_cast<int>(distinct.size());
    const auto usual = most < p ? std::nullopt : fit_polynomials(axis, found, p);
    return usual || most <= p ? usual : fit_polynomials(axis, found, most);
  }
  const LagrangePolynomials lagrange(found.nodes);
  for (int i = 0; i < p; ++i) {
    for (int k = 0; k < p; ++k) {
      found.values.push_back(i == k ? 1 : 0);
      found.slopes.push_back(static_cast<double>(lagrange.slope(i, k)));
    }
  }
  return found;
}

double lebesgue_constant(const Polynomials& axis) {
  const int terms = axis.num_terms();
  for (int k = 0; k < terms; ++k) {
    double sum = 0;
    double magnitude = 0;
    for (int i = 0; i < axis.num_functions(); ++i) {
      sum += axis.values[i * terms + k];
      magnitude += std::abs(axis.values[i * terms + k]);
    }
    if (std::abs(sum - 1) > 1e-6 * magnitude) {
      return 1;
    }
  }

  // The largest values lie at the ends of the element or between neighbouring nodes.
  std::vector<double> samples = axis.nodes;
  std::sort(samples.begin(), samples.end());
  std::adjacent_difference(samples.begin(), samples.end(), samples.begin(),
                           [](double a, double b) { return std::midpoint(a, b); });
  samples.front() = axis.lower;
  samples.push_back(axis.upper);
  const LagrangePolynomials lagrange(axis.nodes);
  long double largest = 1;
  for (const double x : samples) {
    const std::vector<long double> at_x = lagrange.at(x);
    long double magnitude = 0;
    for (auto row = axis.values.begin(); row != axis.values.end(); row += terms) {
      magnitude += std::abs(std::inner_product(at_x.begin(), at_x.end(), row, 0.0L));
    }
    largest = std::isnan(magnitude) ? std::numeric_limits<double>::infinity()
                                    : std::max(largest, magnitude);
  }
  return static_cast<double>(largest);
}

}  // namespace sumfact::detail
