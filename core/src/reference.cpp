#include <sumfact/detail/reference.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {
namespace {

using Real = long double;

/// The row of the dense matrix for one point: every node's function there, differentiated along
/// `direction` unless that is negative.
std::vector<Real> dense_row(const std::vector<Basis1D>& axes, int direction, int point) {
  std::vector<Real> row{1};
  for (int d = 0; d < static_cast<int>(axes.size()); ++d) {
    const Basis1D& axis = axes[d];
    const int q = point % axis.num_points();
    point /= axis.num_points();
    std::vector<Real> wider;
    wider.reserve(row.size() * axis.num_nodes());
    for (int i = 0; i < axis.num_nodes(); ++i) {
      const Real factor = d == direction ? axis.grad(q, i) : axis.interp(q, i);
      for (const Real lower : row) {
        wider.push_back(lower * factor);
      }
    }
    row = std::move(wider);
  }
  return row;
}

Real weight(const std::vector<Basis1D>& axes, int point) {
  Real product = 1;
  for (const Basis1D& axis : axes) {
    product *= axis.weights()[point % axis.num_points()];
    point /= axis.num_points();
  }
  return product;
}

}  // namespace

Reference evaluate_reference(const std::vector<Basis1D>& axes, Op op, std::span<const Real> input) {
  int nodes = 1;
  int points = 1;
  for (const Basis1D& axis : axes) {
    nodes *= axis.num_nodes();
    points *= axis.num_points();
  }
  const bool gradient = op == Op::grad || op == Op::grad_transpose;
  const bool transposed = op == Op::interp_transpose || op == Op::grad_transpose;
  const int rows = points * (gradient ? static_cast<int>(axes.size()) : 1);

  std::vector<Real> values(transposed ? nodes : rows);
  std::vector<Real> magnitudes(values.size());
  const auto add = [&](int target, Real term) {
    values[target] += term;
    magnitudes[target] += std::abs(term);
  };
  for (int r = 0; r < rows; ++r) {
    if (op == Op::weights) {
      add(r, weight(axes, r));
      continue;
    }
    const std::vector<Real> row = dense_row(axes, gradient ? r / points : -1, r % points);
    for (int node = 0; node < nodes; ++node) {
      add(transposed ? node : r, row[node] * input[transposed ? r : node]);
    }
  }
  return {std::move(values), *std::max_element(magnitudes.begin(), magnitudes.end())};
}

}  // namespace sumfact::detail
