// Finds the properties of a tensor basis from its tables, and arranges the tables for its kernels.
#include <sumfact/detail/basis/tensor_tables.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// Whether every entry k equals `expected(k)`, up to rounding errors relative to the largest entry.
template <class Expected>
bool matches(const std::vector<double>& table, const Expected& expected) {
  // Entries that are equal in exact arithmetic may have been rounded differently a few times.
  constexpr int tolerance_in_epsilons = 4;
  double error = 0;
  for (std::size_t k = 0; k < table.size(); ++k) {
    error = std::max(error, std::abs(table[k] - expected(k)));
  }
  return error <=
         tolerance_in_epsilons * std::numeric_limits<double>::epsilon() * largest_magnitude(table);
}

/// Whether B is the identity.
bool is_collocated(const Basis1D& axis) {
  const std::size_t diagonal = axis.num_nodes() + 1;
  return axis.num_nodes() == axis.num_points() &&
         matches(table_of(axis, Factor::interp),
                 [&](std::size_t k) { return k % diagonal == 0 ? 1.0 : 0.0; });
}

/// Whether reversing both nodes and points keeps B and negates G.
bool is_symmetric(const Basis1D& axis) {
  const std::vector<double> b = table_of(axis, Factor::interp);
  const std::vector<double> g = table_of(axis, Factor::grad);
  return matches(b, [&](std::size_t k) { return b[b.size() - 1 - k]; }) &&
         matches(g, [&](std::size_t k) { return -g[g.size() - 1 - k]; });
}

bool same_tables(const Basis1D& a, const Basis1D& b) {
  return a.num_nodes() == b.num_nodes() &&
         table_of(a, Factor::interp) == table_of(b, Factor::interp) &&
         table_of(a, Factor::grad) == table_of(b, Factor::grad);
}

/// Whether axis `d` has the tables and weights of the one before it. The two then share one copy on
/// the device, which kernels are more likely to find in cache.
bool repeats_axis_before(const std::vector<Basis1D>& axes, int d) {
  return d > 0 && same_tables(axes[d], axes[d - 1]) && axes[d].weights() == axes[d - 1].weights();
}

/// The tables share one allocation, in which each starts on a GPU's cache line, as it would in an
/// allocation of its own.
constexpr std::size_t table_alignment_bytes = 128;

/// The even-odd decomposition of a row-major table, in the layout that Form describes.
std::vector<double> even_odd_form(const std::vector<double>& table, int rows, int columns) {
  std::vector<double> halves;
  for (int r = 0; 2 * r < rows; ++r) {
    const Strided<const double*> row{&table[static_cast<std::size_t>(r) * columns], 1};
    for (int c = 0; 2 * c < columns; ++c) {
      halves.push_back((row[c] + row[columns - 1 - c]) / 2);
    }
    for (int c = 0; c < columns / 2; ++c) {
      halves.push_back((row[c] - row[columns - 1 - c]) / 2);
    }
  }
  return halves;
}

/// The quadrature weight of each point of an element, with axis 0 fastest.
std::vector<double> product_weights(const std::vector<Basis1D>& axes) {
  std::vector<double> products{1};
  for (const Basis1D& axis : axes) {
    std::vector<double> wider;
    for (const double weight : axis.weights()) {
      for (const double lower : products) {
        wider.push_back(lower * weight);
      }
    }
    products = std::move(wider);
  }
  return products;
}

template <class Count>
void check_dim(Count dim) {
  if (dim < 1 || dim > max_dim) {
    refuse("TensorBasis", "expected a dim, or a number of axes, from 1 to 3, got ", dim);
  }
}

}  // namespace

double largest_magnitude(std::span<const double> values) {
  double most = 0;
  for (const double value : values) {
    most = std::isnan(value) ? std::numeric_limits<double>::infinity()
                             : std::max(most, std::abs(value));
  }
  return most;
}

std::vector<double> table_of(const Basis1D& axis, Factor factor, Flow flow) {
  const int p = axis.num_nodes();
  const int q = axis.num_points();
  std::vector<double> table(static_cast<std::size_t>(p) * q);
  for (int point = 0; point < q; ++point) {
    for (int node = 0; node < p; ++node) {
      table[flow == Flow::forward ? point * p + node : node * q + point] =
          factor == Factor::interp ? axis.interp(point, node) : axis.grad(point, node);
    }
  }
  return table;
}

bool same_functions(const Basis1D& a, const Basis1D& b) {
  return same_tables(a, b) && a.nodes() == b.nodes() && a.points() == b.points();
}

std::vector<Basis1D> repeat_axis(int dim, const Basis1D& axis) {
  check_dim(dim);
  std::vector<Basis1D> axes(dim, axis);
  return axes;
}

Shape shape_of(const std::vector<Basis1D>& axes) {
  check_dim(axes.size());
  Shape shape{.dim = static_cast<int>(axes.size())};
  shape.uniform = shape.collocated = shape.symmetric = true;
  for (int d = 0; d < shape.dim; ++d) {
    shape.nodes[d] = axes[d].num_nodes();
    shape.points[d] = axes[d].num_points();
    if (shape.dim > 1 && shape.longest_line() > max_axis_size) {
      refuse("TensorBasis", "expected at most ", max_axis_size, " nodes and points on an axis in ",
             shape.dim, "D, got ", shape.nodes[d], " and ", shape.points[d], " on axis ", d);
    }
    shape.uniform &= same_tables(axes[d], axes[0]);
    shape.collocated &= is_collocated(axes[d]);
    shape.symmetric &= is_symmetric(axes[d]);
  }
  return shape;
}

std::string name_of(const Shape& shape) {
  std::string name = shape.uniform ? text(shape.dim, "d-") : "";
  for (int d = 0; d < (shape.uniform ? 1 : shape.dim); ++d) {
    name += text(d == 0 ? "p" : "-p", shape.nodes[d], "q", shape.points[d]);
  }
  return name + (shape.collocated ? "-collocated" : "") + (shape.symmetric ? "-symmetric" : "");
}

const char* name_of(Order order) {
  return order == Order::entries ? "for adjacent entries" : "for any strides";
}

std::vector<Basis1D> collocated_axes(const std::vector<Basis1D>& axes) {
  std::vector<Basis1D> collocated;
  for (const Basis1D& axis : axes) {
    // An axis that repeats the one before it needs no second solve.
    if (!collocated.empty() && same_functions(axis, axes[collocated.size() - 1])) {
      collocated.push_back(collocated.back());
      continue;
    }
    const std::vector<double> derivative = collocated_derivative(axis);
    if (derivative.empty()) {
      return {};
    }
    std::vector<double> identity(derivative.size());
    for (std::size_t k = 0; k < identity.size(); k += axis.points().size() + 1) {
      identity[k] = 1;
    }
    collocated.push_back(
        Basis1D::from_tables(identity, derivative, {axis.points(), axis.weights()}));
  }
  return collocated;
}

std::vector<double> column_tables(const std::vector<Basis1D>& axes,
                                  const std::vector<Basis1D>& collocated, Flow flow,
                                  bool keeps_identity) {
  const Shape shape = shape_of(axes);
  std::vector<double> entries;
  const auto append = [&](const Basis1D& axis, Factor factor) {
    const int rows = flow == Flow::forward ? axis.num_points() : axis.num_nodes();
    const std::vector<double> table = table_of(axis, factor, flow);
    const std::vector<double> halves =
        even_odd_form(table, rows, static_cast<int>(table.size()) / rows);
    entries.insert(entries.end(), halves.begin(), halves.end());
  };
  const auto open = std::ranges::min_element(axes, {}, &Basis1D::num_nodes);
  const auto closed = std::ranges::max_element(axes, {}, &Basis1D::num_nodes);
  const bool has_open_axes = open->num_nodes() + 1 == closed->num_nodes();
  const auto is_either = [&](const Basis1D& axis) {
    return same_tables(axis, *closed) || (has_open_axes && same_tables(axis, *open));
  };
  if (shape.symmetric && !collocated.empty() && open->num_points() == closed->num_points() &&
      std::all_of(axes.begin(), axes.end(), is_either)) {
    if (!shape.collocated || keeps_identity) {
      append(*closed, Factor::interp);
    }
    append(collocated[closed - axes.begin()], Factor::grad);
    if (has_open_axes) {
      append(*open, Factor::interp);
    }
  }
  return entries;
}

std::vector<double> any_table_entries(const Basis1D& axis, Factor factor, Flow flow,
                                      bool symmetric) {
  const std::vector<double> table = table_of(axis, factor, flow);
  const int rows = flow == Flow::forward ? axis.num_points() : axis.num_nodes();
  const int columns = static_cast<int>(table.size()) / rows;
  std::vector<double> parts;
  for (int r = 0; r < (symmetric ? divide_up(rows, 2) : rows); ++r) {
    for (int c = 0; 2 * c < columns; ++c) {
      const double entry = table[r * columns + c];
      const double mirrored = table[(r + 1) * columns - 1 - c];
      parts.push_back((entry + mirrored) / (2 * c + 1 == columns ? 4 : 2));
      parts.push_back((entry - mirrored) / 2);
    }
  }
  return parts;
}

std::vector<double> pack_tables(const std::vector<Basis1D>& axes, const Shape& assumed, Flow flow) {
  std::vector<double> entries(packed_size(assumed, flow));
  for (int d = 0; d < assumed.dim; ++d) {
    for (const Factor factor : {Factor::interp, Factor::grad}) {
      const TableSlot slot = table_slot(assumed, flow, d, factor);
      std::vector<double> table = table_of(axes[d], factor, flow);
      if (slot.form != Form::general) {
        table = even_odd_form(table, slot.rows, slot.columns);
      }
      std::copy_n(table.begin(), slot.end() - slot.offset, entries.begin() + slot.offset);
    }
  }
  return entries;
}

template <class Scalar>
TensorTables<Scalar>::TensorTables(std::vector<Basis1D> axes, Upload<Scalar> upload)
    : axes_(std::move(axes)),
      shape_(shape_of(axes_)),
      collocated_(collocated_axes(axes_)),
      upload_(std::move(upload)) {
  // Everything goes to the device in one upload, so the pointers in `on_device_` can be set only
  // after it. Until then, `starts` holds each pointer with the offset of its table.
  std::vector<double> entries = product_weights(axes_);
  std::vector<std::pair<const Scalar**, std::size_t>> starts;
  const auto append = [&](const Scalar*& pointer, const std::vector<double>& table) {
    if (!table.empty()) {
      entries.resize(round_up(entries.size(), table_alignment_bytes / sizeof(Scalar)));
      starts.emplace_back(&pointer, entries.size());
      entries.insert(entries.end(), table.begin(), table.end());
    }
  };
  on_device_.dim = shape_.dim;
  for (int d = 0; d < shape_.dim; ++d) {
    const Basis1D& axis = axes_[d];
    auto& tables = on_device_.axis[d];
    tables.num_nodes = axis.num_nodes();
    tables.num_points = axis.num_points();
    if (!repeats_axis_before(axes_, d)) {
      append(tables.interp, table_of(axis, Factor::interp));
      append(tables.grad, table_of(axis, Factor::grad));
      append(tables.collocated_grad, collocated_.empty() ? collocated_derivative(axis)
                                                         : table_of(collocated_[d], Factor::grad));
      append(tables.weights, axis.weights());
    }
  }
  point_weights_ = upload_(narrow<Scalar>("TensorBasis", entries));
  for (const auto& [pointer, start] : starts) {
    *pointer = point_weights_ + start;
  }
  for (int d = 1; d < shape_.dim; ++d) {
    on_device_.axis[d] = on_device_.axis[repeats_axis_before(axes_, d) ? d - 1 : d];
  }
}

template <class Scalar>
std::vector<Scalar> TensorTables<Scalar>::packed(const Shape& assumed, Flow flow) const {
  return narrow<Scalar>("TensorBasis", pack_tables(axes_, assumed, flow));
}

template class TensorTables<float>;
template class TensorTables<double>;

}  // namespace sumfact::detail
