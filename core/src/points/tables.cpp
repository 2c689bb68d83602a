#include <sumfact/detail/points/tables.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <numeric>

#include <sumfact/detail/kernels/points/functions.hpp>
#include <sumfact/detail/points/polynomials.hpp>

namespace sumfact::detail {
namespace {

/// The order in which kernels multiply the distances to the nodes. A long line takes each node as
/// far as it can be from those before it (Leja's order), so that no partial product leaves the
/// range of float.
std::vector<int> term_order(const std::vector<double>& nodes) {
  std::vector<int> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> log_distance(nodes.size());
  for (auto next = order.begin(); nodes.size() > max_axis_size && next != order.end(); ++next) {
    std::iter_swap(next, std::max_element(next, order.end(), [&](int a, int b) {
                     return log_distance[a] < log_distance[b];
                   }));
    std::for_each(next + 1, order.end(),
                  [&](int k) { log_distance[k] += std::log(std::abs(nodes[k] - nodes[*next])); });
  }
  return order;
}

/// Writes the coefficients and the TermBlock of one axis.
template <class Scalar>
void pack_axis(const Polynomials& axis, const Shape& shape, int d, std::vector<double>& entries) {
  const int terms = axis.num_terms();
  const auto [lowest, highest] = std::minmax_element(axis.nodes.begin(), axis.nodes.end());
  const double exact_scale = terms == 1 ? 1 : 4 / (*highest - *lowest);
  const double scale = std::exp2(std::round(std::log2(exact_scale)));
  const auto damping = static_cast<Scalar>(terms > max_axis_size ? exact_scale / scale : 1);

  double* const block = &entries[TermBlock::offset(shape, d)];
  double* const values = &entries[table_slot(shape, Flow::forward, d, Factor::interp).offset];
  double* const slopes = &entries[table_slot(shape, Flow::forward, d, Factor::grad).offset];
  const LagrangePolynomials lagrange(axis.nodes);
  const std::vector<int> order = term_order(axis.nodes);
  bool is_diagonal = terms == axis.num_functions();
  for (int k = 0; k < terms; ++k) {
    const double node = scale * axis.nodes[order[k]];
    block[TermBlock::nodes + k] = fits<Scalar>(node) ? static_cast<Scalar>(node) : node;
    block[TermBlock::nodes + terms + k] = node - block[TermBlock::nodes + k];
    const long double weight = lagrange.weight(order[k], static_cast<long double>(scale) * damping);
    for (int i = 0; i < axis.num_functions(); ++i) {
      values[i * terms + k] = static_cast<double>(weight * axis.values[i * terms + order[k]]);
      slopes[i * terms + k] = static_cast<double>(weight * axis.slopes[i * terms + order[k]]);
      is_diagonal &= i == k || values[i * terms + k] == 0;
    }
  }
  block[TermBlock::scale] = scale;
  block[TermBlock::damping] = damping;
  block[TermBlock::is_diagonal] = is_diagonal ? 1 : 0;
}

/// Says why rounding could cost more than half of the digits of `Scalar`, if it could.
template <class Scalar>
std::string loss_of_digits(const std::vector<Polynomials>& axes, bool uniform) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  double gain = 1;
  double fit_gain = 1;
  double axis_gain = 1;
  for (const Polynomials& axis : axes) {
    axis_gain = uniform && &axis != axes.data() ? axis_gain : lebesgue_constant(axis);
    gain *= axis_gain;
    fit_gain = std::max(fit_gain, axis.fit_gain);
  }
  // Tables come in double, whatever the scalar type.
  gain *= std::max(1.0, fit_gain * std::numeric_limits<double>::epsilon() / epsilon);
  if (gain * std::sqrt(epsilon) <= 1) {
    return "";
  }
  return text("its nodes or points are so unevenly spread that rounding errors would grow ",
              std::setprecision(2), gain, " times, which is more than half of the digits of ",
              sizeof(Scalar) == sizeof(double) ? "double" : "float",
              ". Use Lobatto or Gauss nodes, on the same interval as the points");
}

}  // namespace

template <class Scalar>
PointTables<Scalar> point_tables_of(const TensorTables<Scalar>& basis) {
  const std::vector<Basis1D>& axes = basis.axes();
  std::vector<Polynomials> polynomials;
  Shape shape{.dim = basis.shape().dim, .uniform = true};
  for (int d = 0; d < shape.dim; ++d) {
    const bool repeats = d > 0 && same_functions(axes[d], axes[d - 1]);
    const std::optional<Polynomials> axis = repeats ? polynomials.back() : polynomials_of(axes[d]);
    if (!axis) {
      return {.refusal = text("axis ", d,
                              " has no nodes, and its tables are not those of polynomials that its "
                              "points determine, which needs Q >= P, well-spread points, and G to "
                              "be the derivative of B")};
    }
    polynomials.push_back(*axis);
    const Polynomials& first = polynomials.front();
    shape.nodes[d] = axis->num_terms();
    shape.points[d] = axis->num_functions();
    shape.uniform &=
        axis->nodes == first.nodes && axis->values == first.values && axis->slopes == first.slopes;
  }
  const auto is_like_first = [&](const Basis1D& axis) { return same_functions(axis, axes[0]); };
  const bool all_alike = std::all_of(axes.begin(), axes.end(), is_like_first);
  if (std::string loss = loss_of_digits<Scalar>(polynomials, all_alike); !loss.empty()) {
    return {.refusal = std::move(loss)};
  }

  std::vector<double> packed(point_tables_size(shape));
  for (int d = 0; d < (shape.uniform ? 1 : shape.dim); ++d) {
    pack_axis<Scalar>(polynomials[d], shape, d, packed);
  }
  if (!std::all_of(packed.begin(), packed.end(), fits<Scalar>)) {
    return {.refusal = "its polynomials have coefficients that do not fit the scalar type"};
  }
  PointTables<Scalar> tables{shape, {packed.begin(), packed.end()}};
  tables.on_device = basis.upload(tables.entries);
  return tables;
}

template PointTables<float> point_tables_of(const TensorTables<float>&);
template PointTables<double> point_tables_of(const TensorTables<double>&);

std::string name_of(const PointPlan& plan, Flow flow) {
  return flow == Flow::forward ? text("a thread for each point, in teams of ", plan.threads)
                               : text("a team of ", plan.threads, " for each element, ", plan.tile,
                                      " points at a time");
}

}  // namespace sumfact::detail
