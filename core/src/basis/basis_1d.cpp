#include <sumfact/basis_1d.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/processor.hpp>

namespace sumfact {
namespace {

using detail::check_finite;
using detail::refuse;

template <class Count>
void check_count(const char* call, const char* what, Count count) {
  detail::check_processor();
  if (count < 1 || std::cmp_greater(count, detail::max_axis_size_1d)) {
    refuse(call, "expected 1 to ", detail::max_axis_size_1d, " ", what, ", got ", count);
  }
}

void check_rule(const char* call, const Quadrature& rule) {
  check_count(call, "points", rule.points.size());
  if (rule.weights.size() != rule.points.size()) {
    refuse(call, "expected ", rule.points.size(), " weights, one for each point, got ",
           rule.weights.size());
  }
  check_finite(call, "points", rule.points);
  check_finite(call, "weights", rule.weights);
}

int entry_of(const char* call, const Basis1D& basis, int point, int node) {
  if (point < 0 || point >= basis.num_points() || node < 0 || node >= basis.num_nodes()) {
    refuse(call, "expected a (point, node) below (", basis.num_points(), ", ", basis.num_nodes(),
           "), got (", point, ", ", node, ")");
  }
  return point * basis.num_nodes() + node;
}

/// The polynomial that is 1 at node `i` and 0 at the others, and its derivative, by the product
/// rule. It never divides by x - node, so it is exact at the nodes and accurate near them.
std::pair<double, double> cardinal(const std::vector<double>& nodes, std::size_t i, long double x) {
  long double value = 1;
  long double slope = 0;
  for (std::size_t j = 0; j < nodes.size(); ++j) {
    if (j != i) {
      const long double gap = static_cast<long double>(nodes[i]) - nodes[j];
      const long double factor = (x - nodes[j]) / gap;
      slope = slope * factor + value / gap;
      value *= factor;
    }
  }
  return {static_cast<double>(value), static_cast<double>(slope)};
}

Quadrature make_rule(Rule rule, int count) {
  return rule == Rule::gauss ? gauss(count) : lobatto(count);
}

}  // namespace

Basis1D Basis1D::from_tables(std::vector<double> interp, std::vector<double> grad,
                             Quadrature rule) {
  const char* const call = "Basis1D::from_tables";
  check_rule(call, rule);
  const std::size_t points = rule.points.size();
  if (interp.size() % points != 0) {
    refuse(call, "expected interp to have ", points, " rows, one for each point, got ",
           interp.size(), " entries");
  }
  check_count(call, "columns in interp", interp.size() / points);
  if (grad.size() != interp.size()) {
    refuse(call, "expected grad to have ", interp.size(), " entries like interp, got ",
           grad.size());
  }
  check_finite(call, "interp", interp);
  check_finite(call, "grad", grad);

  Basis1D basis;
  basis.rule_ = std::move(rule);
  basis.interp_ = std::move(interp);
  basis.grad_ = std::move(grad);
  return basis;
}

double Basis1D::interp(int point, int node) const {
  return interp_[entry_of("Basis1D::interp", *this, point, node)];
}

double Basis1D::grad(int point, int node) const {
  return grad_[entry_of("Basis1D::grad", *this, point, node)];
}

Basis1D lagrange_on(std::vector<double> nodes, Quadrature rule) {
  const char* const call = "lagrange_on";
  check_count(call, "nodes", nodes.size());
  check_finite(call, "nodes", nodes);
  check_rule(call, rule);
  for (const double node : nodes) {
    if (std::count(nodes.begin(), nodes.end(), node) > 1) {
      refuse(call, "expected distinct nodes, got ", node, " more than once");
    }
  }

  Basis1D basis;
  for (const double point : rule.points) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const auto [value, slope] = cardinal(nodes, i, point);
      if (!std::isfinite(value) || !std::isfinite(slope)) {
        refuse(call, "the function of node ", i, " overflows at ", point,
               ": the nodes lie too close together");
      }
      basis.interp_.push_back(value);
      basis.grad_.push_back(slope);
    }
  }
  basis.nodes_ = std::move(nodes);
  basis.rule_ = std::move(rule);
  return basis;
}

Basis1D lagrange(const LagrangeOptions& options) {
  check_count("lagrange", "nodes", options.nodes);
  check_count("lagrange", "points", options.points);
  for (const Rule rule : {options.node_rule, options.point_rule}) {
    if (rule != Rule::gauss && rule != Rule::lobatto) {
      refuse("lagrange", "expected each rule to be gauss or lobatto, got ", static_cast<int>(rule));
    }
  }
  if (options.points == 1 && options.point_rule == Rule::lobatto) {
    refuse("lagrange", "expected at least 2 points for Rule::lobatto, got 1");
  }
  const Rule node_rule = options.nodes == 1 ? Rule::gauss : options.node_rule;
  return lagrange_on(make_rule(node_rule, options.nodes).points,
                     make_rule(options.point_rule, options.points));
}

}  // namespace sumfact
