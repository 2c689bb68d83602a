#include <sumfact/detail/basis/vector_tables.hpp>

#include <algorithm>
#include <cmath>

#include <sumfact/detail/basis/same_points.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

ElementSizes sizes_without_tables(int dim, Conformity conformity) {
  if (dim != 2 && dim != 3) {
    refuse("VectorBasis", "expected a dim of 2 or 3, got ", dim);
  }
  if (conformity != Conformity::curl && conformity != Conformity::div) {
    refuse("VectorBasis", "expected the conformity to be curl or div, got ", index_of(conformity));
  }
  return {dim, 0, 0, conformity == Conformity::curl ? FunctionSpace::curl : FunctionSpace::div};
}

/// `sign` times the derivative of `direction` along `axis` is added to `row` of the curl or
/// divergence.
struct DerivativeTerm {
  int row;
  int direction;
  int axis;
  int sign;
};

/// The first term of each row has sign 1.
std::vector<DerivativeTerm> derivative_terms(ElementSizes sizes) {
  std::vector<DerivativeTerm> terms;
  for (int d = 0; d < sizes.dim && sizes.space == FunctionSpace::div; ++d) {
    terms.push_back({0, d, d, 1});
  }
  for (int row = 0; row < sizes.directions(true) && sizes.space == FunctionSpace::curl; ++row) {
    const int next = sizes.dim == 2 ? 0 : (row + 1) % 3;
    const int last = (next + 1) % 3;
    terms.insert(terms.end(), {{row, last, next, 1}, {row, next, last, -1}});
  }
  return terms;
}

/// An axis whose values are `sign` times the derivatives of the given one.
Basis1D derivative_of(const Basis1D& axis, int sign) {
  std::vector<double> slopes = table_of(axis, Factor::grad);
  for (double& slope : slopes) {
    slope *= sign;
  }
  return Basis1D::from_tables(slopes, std::vector<double>(slopes.size()),
                              {axis.points(), axis.weights()});
}

}  // namespace

VectorTables vector_tables(int dim, Conformity conformity, const Basis1D& closed,
                           const Basis1D& open) {
  VectorTables made{sizes_without_tables(dim, conformity), {}, {}, {}, {}};
  if (open.num_nodes() != closed.num_nodes() - 1) {
    refuse("VectorBasis", "expected the open basis to have one node less than the closed one, got ",
           open.num_nodes(), " open and ", closed.num_nodes(), " closed ones");
  }
  if (!agree<double>(closed.points(), open.points()) ||
      !agree<double>(closed.weights(), open.weights())) {
    refuse("VectorBasis",
           "expected the open basis to have the points and weights of the closed one");
  }
  if (larger(closed.num_nodes(), closed.num_points()) > max_axis_size) {
    refuse("VectorBasis", "expected at most ", max_axis_size, " nodes and points on an axis, got ",
           closed.num_nodes(), " and ", closed.num_points());
  }
  const bool is_curl = conformity == Conformity::curl;
  for (int d = 0; d < dim; ++d) {
    std::vector<Basis1D> axes(dim, is_curl ? closed : open);
    axes[d] = is_curl ? open : closed;
    const Shape shape = shape_of(axes);
    made.direction_nodes.push_back({made.sizes.nodes, shape.num_nodes()});
    made.value_steps.push_back({d, Op::interp, made.sizes.nodes, d});
    made.bases.emplace_back(axes);
    made.sizes.nodes += shape.num_nodes();
    made.sizes.points = shape.num_points();
  }
  for (const auto [row, direction, axis, sign] : derivative_terms(made.sizes)) {
    auto axes = std::get<std::vector<Basis1D>>(made.bases[direction]);
    axes[axis] = derivative_of(axes[axis], sign);
    made.derivative_steps.push_back({static_cast<int>(made.bases.size()), Op::interp,
                                     made.direction_nodes[direction].first, row});
    made.bases.emplace_back(axes);
  }
  return made;
}

VectorTables vector_tables(int dim, Conformity conformity, const std::vector<double>& interp,
                           const std::vector<double>& derivative,
                           const std::vector<double>& weights) {
  VectorTables made{sizes_without_tables(dim, conformity), {}, {}, {}, {}};
  const int rows = made.sizes.directions(true);
  const std::size_t size = interp.size() / dim;
  if (size == 0 || weights.empty() || interp.size() % (dim * weights.size()) != 0 ||
      derivative.size() != rows * size) {
    refuse("VectorBasis", "expected interp to be ", dim, " x points x nodes and derivative ", rows,
           " x points x nodes, for the ", weights.size(), " points that have weights, got ",
           interp.size(), " and ", derivative.size(), " entries");
  }
  made.sizes.points = static_cast<int>(weights.size());
  made.sizes.nodes = static_cast<int>(size / weights.size());

  // The tables do not have the gradients of the directions. Any will do from which the right curl
  // or divergence follows, so each row of that is made the first of its terms, and the others zero.
  for (int d = 0; d < dim; ++d) {
    const auto values = interp.begin() + d * std::ssize(interp) / dim;
    made.direction_nodes.push_back({0, made.sizes.nodes});
    made.bases.emplace_back(DenseData{dim,
                                      {values, values + std::ssize(interp) / dim},
                                      std::vector<double>(dim * size),
                                      weights});
  }
  int done = 0;
  for (const DerivativeTerm& term : derivative_terms(made.sizes)) {
    if (term.row == done) {
      std::copy_n(&derivative[done++ * size], size,
                  &std::get<DenseData>(made.bases[term.direction]).grad[term.axis * size]);
    }
  }

  // A verb is one product. The `grad` of a dense basis serves for a table with `dim` directions.
  made.bases.emplace_back(
      DenseData{dim, rows == 1 ? derivative : std::vector<double>(size), interp, weights});
  made.value_steps = {{dim, Op::grad, 0, 0}};
  made.derivative_steps = {{dim, Op::interp, 0, 0}};
  if (rows > 1) {
    made.bases.emplace_back(DenseData{dim, std::vector<double>(size), derivative, weights});
    made.derivative_steps = {{dim + 1, Op::grad, 0, 0}};
  }
  return made;
}

}  // namespace sumfact::detail
