#include <sumfact/detail/geometry/shape_tables.hpp>

#include <algorithm>
#include <cmath>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/faces/orientation.hpp>

namespace sumfact::detail {
namespace {

/// Whether a function vanishes at a point, but for the rounding of its table.
bool vanishes(double value) { return std::abs(value) <= 1e-13; }

/// What the values of all functions at one point tell of where it lies.
struct Whereabouts {
  int nearest_node;
  bool is_node;
  bool is_on_boundary;
};

Whereabouts whereabouts_of(std::span<const double> values) {
  const auto zeros = std::count_if(values.begin(), values.end(), vanishes);
  return {static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin()),
          zeros + 1 == std::ssize(values), zeros > 0};
}

/// For each point of a tensor basis.
std::vector<Whereabouts> whereabouts_of(std::span<const Basis1D> axes) {
  std::vector<Whereabouts> all{{0, true, false}};
  int stride = 1;
  for (const Basis1D& axis : axes) {
    const std::vector<double> table = table_of(axis, Factor::interp);
    const auto [least, most] = std::ranges::minmax(axis.points());
    std::vector<Whereabouts> wider;
    for (int point = 0; point < axis.num_points(); ++point) {
      const Whereabouts own =
          whereabouts_of(std::span(table).subspan(point * axis.num_nodes(), axis.num_nodes()));
      const bool is_end =
          least < most && (axis.points()[point] == least || axis.points()[point] == most);
      for (const Whereabouts& lower : all) {
        wider.push_back({lower.nearest_node + stride * own.nearest_node,
                         lower.is_node && own.is_node,
                         lower.is_on_boundary || (own.is_node && is_end)});
      }
    }
    all = std::move(wider);
    stride *= axis.num_nodes();
  }
  return all;
}

/// The products of the entries of two lists, with those of `lower` fastest.
std::vector<double> kronecker(std::span<const double> upper, std::span<const double> lower) {
  std::vector<double> products;
  for (const double high : upper) {
    for (const double low : lower) {
      products.push_back(high * low);
    }
  }
  return products;
}

/// Of one axis. Nodes give them exactly, and other functions take a solve.
Monomials monomials_along(const Basis1D& axis) {
  if (axis.nodes().empty()) {
    return monomials_of(
        DenseData{1, table_of(axis, Factor::interp), table_of(axis, Factor::grad), axis.weights()});
  }
  Monomials found{offsets_of_points({&axis, 1}), std::vector<double>(axis.num_nodes(), 1)};
  const double centre = axis.points()[0] - found.offsets[0];
  for (const double node : axis.nodes()) {
    found.nodal.push_back(node - centre);
  }
  return found;
}

/// Repeats the offsets that `along(axis)` gives for the points of each axis at all points.
template <class Along>
std::vector<double> offsets_at_all_points(std::span<const Basis1D> axes, const Along& along) {
  std::vector<double> offsets;
  for (const Basis1D& varying : axes) {
    std::vector<double> row{1};
    for (const Basis1D& axis : axes) {
      row = kronecker(&axis == &varying ? along(axis) : std::vector<double>(axis.num_points(), 1),
                      row);
    }
    offsets.insert(offsets.end(), row.begin(), row.end());
  }
  return offsets;
}

void add_corner_row(std::span<const double> row, int part, CornerTable& table) {
  double magnitude = 0;
  for (int node = 0; node < std::ssize(row); ++node) {
    if (row[node] != 0) {
      magnitude += std::abs(row[node]);
      table.nodes.push_back(node);
      table.weights.push_back(row[node]);
    }
  }
  double& gain = part == 0 ? table.gains.of_values : table.gains.of_gradients;
  gain = std::max(gain, magnitude);
  table.starts.push_back(static_cast<int>(table.nodes.size()));
}

}  // namespace

std::vector<double> offsets_of_points(std::span<const Basis1D> axes) {
  return offsets_at_all_points(axes, [](const Basis1D& axis) {
    // Summing the points in mirrored pairs finds the centre of a symmetric rule exactly.
    std::vector<double> offsets = axis.points();
    double sum = 0;
    for (std::size_t k = 0; k < offsets.size(); ++k) {
      sum += offsets[k] + offsets[offsets.size() - 1 - k];
    }
    for (double& offset : offsets) {
      offset -= sum / (2.0 * axis.num_points());
    }
    return offsets;
  });
}

Monomials monomials_of(std::span<const Basis1D> axes) {
  std::vector<Monomials> along;
  std::ranges::transform(axes, std::back_inserter(along), monomials_along);
  Monomials all;
  if (std::ranges::none_of(along, [](const Monomials& own) { return own.offsets.empty(); })) {
    all.offsets = offsets_at_all_points(
        axes, [&](const Basis1D& axis) { return along[&axis - axes.data()].offsets; });
  }
  for (int set = 0; set < 1 << axes.size(); ++set) {
    std::vector<double> row{1};
    for (std::size_t d = 0; d < axes.size(); ++d) {
      const int nodes = axes[d].num_nodes();
      row = kronecker(std::span(along[d].nodal).subspan((set >> d & 1) * nodes, nodes), row);
    }
    all.nodal.insert(all.nodal.end(), row.begin(), row.end());
  }
  return all;
}

std::optional<QuadraticFit> quadratic_fit_of(std::span<const Basis1D> axes) {
  const auto has_three_nodes = [](const Basis1D& axis) { return axis.nodes().size() == 3; };
  if (std::ranges::count_if(axes, has_three_nodes) != 3) {
    return std::nullopt;
  }
  QuadraticFit fit{};
  for (int d = 0; d < 3; ++d) {
    const Monomials monomials = monomials_along(axes[d]);
    const auto offsets = std::span(monomials.nodal).last(3);
    for (int node = 0; node < 3; ++node) {
      // The function of a node is the parabola through zero at the other two.
      const double a = offsets[(node + 1) % 3];
      const double b = offsets[(node + 2) % 3];
      const double scale = 1 / ((offsets[node] - a) * (offsets[node] - b));
      fit.matrices[d][node] = scale * a * b;
      fit.matrices[d][3 + node] = -scale * (a + b);
      fit.matrices[d][6 + node] = scale;
    }
  }
  return fit;
}

bool are_other_points(std::span<const double> a, std::span<const double> b) {
  // They come from a solve with tables that may be in float.
  constexpr double tolerance = 1e-4;
  const double radius = a.empty() ? 0 : std::ranges::max(a);
  return !a.empty() && !b.empty() && radius > 0 &&
         !std::ranges::equal(
             a, b, [=](double x, double y) { return std::abs(x - y) <= tolerance * radius; });
}

Gains gains_of(const Oracle& shape, ElementSizes sizes) {
  const std::vector<long double> ones(sizes.nodes, 1);
  return {static_cast<double>(shape.at_quadrature(Op::interp, ones).magnitude),
          static_cast<double>(shape.at_quadrature(Op::grad, ones).magnitude)};
}

std::vector<int> pins_of(const Oracle& shape, ElementSizes sizes) {
  std::vector<Whereabouts> points;
  if (shape.dense() == nullptr) {
    points = whereabouts_of(shape.axes());
  }
  for (Index q = std::ssize(points); q < sizes.points; ++q) {
    points.push_back(
        whereabouts_of(std::span(shape.dense()->interp).subspan(q * sizes.nodes, sizes.nodes)));
  }
  std::vector<int> pins;
  pins.reserve(points.size());
  for (const Whereabouts& point : points) {
    pins.push_back(point.is_node || point.is_on_boundary ? point.nearest_node : -1);
  }
  return std::ranges::max(pins) < 0 ? std::vector<int>() : pins;
}

int first_node_of(const Oracle& shape, ElementSizes sizes) {
  return shape.dense() == nullptr
             ? whereabouts_of(shape.axes())[0].nearest_node
             : whereabouts_of(std::span(shape.dense()->interp).first(sizes.nodes)).nearest_node;
}

CornerTable corners_of(std::span<const Basis1D> axes) {
  if (!obstacle_to_faces(axes, false).empty()) {
    return {};
  }
  const auto dim = static_cast<int>(axes.size());
  CornerTable table{{0}, {}, {}, {}};
  for (int corner = 0; corner < 1 << dim; ++corner) {
    for (int part = 0; part <= dim; ++part) {
      std::vector<double> row{1};
      for (int d = 0; d < dim; ++d) {
        row = kronecker(table_of(at_end(axes[d], (corner >> d & 1) != 0),
                                 part == 1 + d ? Factor::grad : Factor::interp),
                        row);
      }
      add_corner_row(row, part, table);
    }
  }
  return table;
}

CornerTable corners_of(const DenseData& vertices) {
  const int dim = vertices.dim;
  const std::size_t nodes = vertices.interp.size() / (dim + 1);
  CornerTable table{{0}, {}, {}, {}};
  for (int corner = 0; corner < 1 << dim; ++corner) {
    for (int part = 0; part <= dim; ++part) {
      const int row = larger(0, part - 1) * (dim + 1) + smaller(corner, dim);
      add_corner_row(
          std::span(part == 0 ? vertices.interp : vertices.grad).subspan(row * nodes, nodes), part,
          table);
    }
  }
  return table;
}

}  // namespace sumfact::detail
