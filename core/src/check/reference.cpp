#include <sumfact/detail/check/reference.hpp>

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

/// `row_of(direction, point)` is as `dense_row`.
template <class RowOf>
Reference multiply(int dim, int nodes, int points, const RowOf& row_of, Op op,
                   std::span<const Real> input) {
  const bool gradient = op == Op::grad || op == Op::grad_transpose;
  const bool transposed = op == Op::interp_transpose || op == Op::grad_transpose;
  const int rows = points * (gradient ? dim : 1);

  std::vector<Real> values(transposed ? nodes : rows);
  std::vector<Real> magnitudes(values.size());
  for (int r = 0; r < rows; ++r) {
    const std::vector<Real> row = row_of(gradient ? r / points : -1, r % points);
    for (int node = 0; node < nodes; ++node) {
      const Real term = row[node] * input[transposed ? r : node];
      values[transposed ? node : r] += term;
      magnitudes[transposed ? node : r] += std::abs(term);
    }
  }
  return {std::move(values), *std::max_element(magnitudes.begin(), magnitudes.end())};
}

template <class WeightOf>
Reference list_weights(int points, const WeightOf& weight_of) {
  Reference weights;
  for (int point = 0; point < points; ++point) {
    weights.values.push_back(weight_of(point));
    weights.magnitude = std::max(weights.magnitude, std::abs(weights.values.back()));
  }
  return weights;
}

}  // namespace

Reference evaluate_reference(const std::vector<Basis1D>& axes, Op op, std::span<const Real> input) {
  int nodes = 1;
  int points = 1;
  for (const Basis1D& axis : axes) {
    nodes *= axis.num_nodes();
    points *= axis.num_points();
  }
  if (op == Op::weights) {
    return list_weights(points, [&](int point) { return weight(axes, point); });
  }
  const auto row_of = [&](int direction, int point) { return dense_row(axes, direction, point); };
  return multiply(static_cast<int>(axes.size()), nodes, points, row_of, op, input);
}

Reference evaluate_reference(const DenseData& basis, Op op, std::span<const Real> input) {
  const int points = static_cast<int>(basis.weights.size());
  const int nodes = static_cast<int>(basis.interp.size()) / points;
  if (op == Op::weights) {
    return list_weights(points, [&](int point) { return basis.weights[point]; });
  }
  const auto row_of = [&](int direction, int point) {
    const double* const first = direction < 0 ? &basis.interp[point * nodes]
                                              : &basis.grad[(direction * points + point) * nodes];
    return std::vector<Real>(first, first + nodes);
  };
  return multiply(basis.dim, nodes, points, row_of, op, input);
}

}  // namespace sumfact::detail
