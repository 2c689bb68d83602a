#include <sumfact/detail/check/reference.hpp>

#include <algorithm>
#include <cmath>

namespace sumfact::detail {
namespace {

using Real = long double;

/// Sums, and beside each the sum of the magnitudes of its terms.
struct Sums {
  std::vector<Real> values;
  std::vector<Real> magnitudes;
};

/// Applies B or G, or a transpose, along an axis whose entries are `inner` apart.
Sums along_axis(const Sums& in, const Basis1D& axis, bool derivative, bool transposed,
                std::size_t inner) {
  const int columns = transposed ? axis.num_points() : axis.num_nodes();
  const int rows = transposed ? axis.num_nodes() : axis.num_points();
  const std::size_t outer = in.values.size() / inner / columns;
  Sums out{std::vector<Real>(outer * rows * inner), std::vector<Real>(outer * rows * inner)};
  for (int k = 0; k < rows * columns; ++k) {
    const int point = transposed ? k % columns : k / columns;
    const int node = transposed ? k / columns : k % columns;
    const Real entry = derivative ? axis.grad(point, node) : axis.interp(point, node);
    for (std::size_t high = 0; high < outer; ++high) {
      const std::size_t from = (high * columns + k % columns) * inner;
      const std::size_t to = (high * rows + k / columns) * inner;
      for (std::size_t low = 0; low < inner; ++low) {
        out.values[to + low] += entry * in.values[from + low];
        out.magnitudes[to + low] += std::abs(entry) * in.magnitudes[from + low];
      }
    }
  }
  return out;
}

/// Applies the Kronecker product of the axes' tables, with G on axis `direction` and B elsewhere.
Sums along_all_axes(std::span<const Real> input, const std::vector<Basis1D>& axes, int direction,
                    bool transposed) {
  Sums sums{{input.begin(), input.end()}, {}};
  for (const Real value : input) {
    sums.magnitudes.push_back(std::abs(value));
  }
  std::size_t inner = 1;
  for (int d = 0; d < std::ssize(axes); ++d) {
    sums = along_axis(sums, axes[d], d == direction, transposed, inner);
    inner *= transposed ? axes[d].num_nodes() : axes[d].num_points();
  }
  return sums;
}

Real weight(const std::vector<Basis1D>& axes, int point) {
  Real product = 1;
  for (const Basis1D& axis : axes) {
    product *= axis.weights()[point % axis.num_points()];
    point /= axis.num_points();
  }
  return product;
}

/// Joins the directions of a verb. `apply(input, direction, transposed)` gives the Sums of one,
/// where direction -1 stands for the values.
template <class Apply>
Reference over_directions(int dim, int nodes, int points, Op op, std::span<const Real> input,
                          const Apply& apply) {
  const bool gradient = op == Op::grad || op == Op::grad_transpose;
  const bool transposed = op == Op::interp_transpose || op == Op::grad_transpose;
  const int directions = gradient ? dim : 1;
  std::vector<Real> values(transposed ? nodes : directions * points);
  std::vector<Real> magnitudes(values.size());
  for (int d = 0; d < directions; ++d) {
    const Sums part = apply(transposed ? input.subspan(d * points, points) : input.first(nodes),
                            gradient ? d : -1, transposed);
    const std::size_t start = transposed ? 0 : d * points;
    for (std::size_t k = 0; k < part.values.size(); ++k) {
      values[start + k] += part.values[k];
      magnitudes[start + k] += part.magnitudes[k];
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
  return over_directions(static_cast<int>(axes.size()), nodes, points, op, input,
                         [&](std::span<const Real> in, int direction, bool transposed) {
                           return along_all_axes(in, axes, direction, transposed);
                         });
}

Reference evaluate_reference(const DenseData& basis, Op op, std::span<const Real> input) {
  const int points = static_cast<int>(basis.weights.size());
  const int nodes = static_cast<int>(basis.interp.size()) / points;
  if (op == Op::weights) {
    return list_weights(points, [&](int point) { return basis.weights[point]; });
  }
  const auto apply = [&](std::span<const Real> in, int direction, bool transposed) {
    const double* const table =
        direction < 0 ? basis.interp.data() : &basis.grad[direction * points * nodes];
    const std::vector<Real> zeros(transposed ? nodes : points);
    Sums out{zeros, zeros};
    for (int point = 0; point < points; ++point) {
      for (int node = 0; node < nodes; ++node) {
        const Real term = table[point * nodes + node] * in[transposed ? point : node];
        out.values[transposed ? node : point] += term;
        out.magnitudes[transposed ? node : point] += std::abs(term);
      }
    }
    return out;
  };
  return over_directions(basis.dim, nodes, points, op, input, apply);
}

}  // namespace sumfact::detail
