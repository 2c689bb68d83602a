#include <sumfact/detail/check/oracle.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <set>

namespace sumfact::detail {
namespace {

/// Empty unless every axis has polynomials.
std::vector<Polynomials> polynomials_of_all(const std::vector<Basis1D>& axes) {
  std::vector<Polynomials> all;
  for (const Basis1D& axis : axes) {
    const std::optional<Polynomials> found = polynomials_of(axis);
    if (!found) {
      return {};
    }
    all.push_back(*found);
  }
  return all;
}

/// An axis at one coordinate, as a basis with a single point. It is found from the nodes where
/// there are any, and so owes nothing to the tables that kernels get.
Basis1D axis_at(const Basis1D& axis, const Polynomials& polynomials, double x) {
  Basis1D terms = lagrange_on(polynomials.nodes, {{x}, {1}});
  if (!axis.nodes().empty()) {
    return terms;
  }
  std::vector<long double> values(axis.num_nodes());
  std::vector<long double> slopes(axis.num_nodes());
  for (int entry = 0; entry < std::ssize(polynomials.values); ++entry) {
    const long double term = terms.interp(0, entry % terms.num_nodes());
    values[entry / terms.num_nodes()] += polynomials.values[entry] * term;
    slopes[entry / terms.num_nodes()] += polynomials.slopes[entry] * term;
  }
  return Basis1D::from_tables({values.begin(), values.end()}, {slopes.begin(), slopes.end()},
                              {{x}, {1}});
}

/// The part of a verb that has only values or only gradients.
Op part_of(Op op, Role role) {
  const bool forward = flow_of(op) == Flow::forward;
  return op == Op::weights      ? op
         : role == Role::values ? (forward ? Op::interp : Op::interp_transpose)
                                : (forward ? Op::grad : Op::grad_transpose);
}

double excess(double error, double tolerance) { return error == 0 ? 0 : error / tolerance; }

}  // namespace

bool is_better(const Finding& a, const Finding& b) {
  return excess(a.error, a.tolerance) < excess(b.error, b.tolerance);
}

std::vector<Index> sample(Index count, Index most, Index seed) {
  std::mt19937_64 engine(seed);
  std::set<Index> chosen;
  for (Index k = 0; std::ssize(chosen) < std::min(count, most); ++k) {
    const bool end = k < 2 && most > 2;
    chosen.insert(count <= most ? k : end ? k * (count - 1) : static_cast<Index>(engine() % count));
  }
  return {chosen.begin(), chosen.end()};
}

Oracle::Oracle(const std::vector<Basis1D>& axes, Precision precision)
    : axes_(axes),
      polynomials_(polynomials_of_all(axes)),
      precision_(precision),
      tolerance_(axes, polynomials_, precision) {}

Oracle::Oracle(std::shared_ptr<const DenseData> tables, Precision precision)
    : precision_(precision), dense_(std::move(tables)), tolerance_(*dense_, precision) {}

Oracle::Oracle(std::vector<Oracle> directions, std::vector<NodeRange> nodes, ElementSizes sizes)
    : precision_(directions[0].precision_),
      tolerance_(directions[0].tolerance_),
      directions_(std::move(directions)),
      direction_nodes_(std::move(nodes)),
      vector_sizes_(sizes) {
  for (std::size_t d = 1; d < directions_.size(); ++d) {
    tolerance_.add(directions_[d].tolerance_);
  }
}

Reference Oracle::of_vectors(Op op, std::span<const long double> input) const {
  if (op == Op::weights) {
    return directions_[0].at_quadrature(op, input);
  }
  const auto [dim, nodes, points, space] = vector_sizes_;
  const bool derivative = differentiates(op);
  const int rows = vector_sizes_.directions(derivative);
  const int parts = derivative ? dim : 1;
  // The share that direction k, or its derivative along axis a, has in row r of the result. For a
  // curl that is the Levi-Civita symbol.
  const auto share = [&, is_div = space == FunctionSpace::div](int r, int a, int k) {
    const int i = rows == 1 ? 2 : r;
    return !derivative ? int{r == k} : is_div ? int{a == k} : (i - a) * (a - k) * (k - i) / 2;
  };
  const bool forward = flow_of(op) == Flow::forward;
  Reference whole{std::vector<long double>(forward ? rows * points : nodes)};
  for (int k = 0; k < dim; ++k) {
    const auto [first, count] = direction_nodes_[k];
    Reference own = forward ? directions_[k].at_quadrature(op, input.subspan(first, count))
                            : Reference{std::vector<long double>(parts * points)};
    for (int entry = 0; entry < rows * parts * points; ++entry) {
      const int r = entry / points / parts;
      const int a = entry / points % parts;
      long double& part = own.values[entry % (parts * points)];
      if (forward) {
        whole.values[r * points + entry % points] += share(r, a, k) * part;
      } else {
        part += share(r, a, k) * input[r * points + entry % points];
      }
    }
    if (!forward) {
      own = directions_[k].at_quadrature(op, own.values);
      const auto sums = whole.values.begin() + first;
      std::transform(own.values.begin(), own.values.end(), sums, sums, std::plus<>());
    }
    whole.magnitude += own.magnitude;
  }
  return whole;
}

void Oracle::move_points_into_element(Call& call) const {
  const bool is_float = precision_.epsilon > std::numeric_limits<double>::epsilon();
  for (Index k = 0; call.has(Role::x) && k < std::ssize(call.elements); ++k) {
    const auto x = call.item(Role::x, k, 0).of(call.entries[Role::x]);
    for (Index i = 0; i < std::ssize(x); ++i) {
      const Polynomials& axis = polynomials_[i / call.elements[k].count];
      const double moved = std::lerp(axis.lower, axis.upper, (x[i] + 1) / 2);
      x[i] = is_float ? static_cast<float>(moved) : moved;
    }
  }
}

Result Oracle::reference(const Call& call, double terms, Index seed) const {
  const Index rows = call.size(Role::values) + call.size(Role::gradients);
  // A row of a verb's matrix costs a term for each node, or for each node of an axis where the
  // reference can go axis by axis. Its overhead is that of some 30 terms.
  const bool by_axes =
      !(directions_.empty() ? *this : directions_[0]).dense_ && call.sites == Sites::quadrature;
  double row_terms = by_axes ? 30 : 30 + call.sizes.nodes;
  for (const Basis1D& axis : axes_) {
    row_terms += by_axes ? axis.num_nodes() : axis.num_nodes() * axis.num_nodes();
  }
  const double share = terms / (static_cast<double>(rows + 1) * row_terms);
  Result result{"the reference"};
  std::vector<Index> eligible;  // A sample is not spent on elements with no points.
  for (Index k = 0; k < std::ssize(call.elements); ++k) {
    if (share >= 1 || call.elements[k].count > 0) {
      eligible.push_back(k);
    }
  }
  const Index items = std::ssize(eligible) * call.components;
  const auto wanted = static_cast<Index>(std::min(share, 1.0) * static_cast<double>(items));
  for (const Index item : sample(items, larger<Index>(1, wanted), seed)) {
    result.items.push_back(eligible[item / call.components] * call.components +
                           item % call.components);
  }
  for (const Role role : roles) {
    if (call.writes(role)) {
      result.entries[role] = call.entries[role];
      result.entries[role].resize(call.size(role));
    }
  }
  for (const Index item : result.items) {
    const Index k = item / call.components;
    const Index c = item % call.components;
    for (const Role role : {Role::values, Role::gradients}) {
      if (call.has(role)) {
        evaluate(call, role, k, c, result.entries);
      }
    }
  }
  return result;
}

Reference Oracle::at_quadrature(Op op, std::span<const long double> input) const {
  if (!directions_.empty()) {
    return of_vectors(op, input);
  }
  return dense_ ? evaluate_reference(*dense_, op, input) : evaluate_reference(axes_, op, input);
}

void Oracle::evaluate(const Call& call, Role role, Index k, Index component,
                      Entries& results) const {
  const Op op = part_of(call.op, role);
  const bool forward = flow_of(op) == Flow::forward;
  const Role from = forward ? Role::nodes : role;
  const Role to = forward ? role : Role::nodes;
  const auto in = call.has(from) ? call.item(from, k, component).of(call.entries[from])
                                 : std::span<const double>();
  const auto out = call.item(to, k, component).of(results[to]);

  // At arbitrary points, each has a basis of its own, and its entries are `step` apart.
  const Index step = call.sites == Sites::quadrature ? 1 : call.elements[k].count;
  const std::vector<double> tolerances = tolerance_.of(call, to, k, component);
  for (Index p = 0; p < step; ++p) {
    if (!std::isfinite(tolerances[p % std::ssize(tolerances)])) {
      continue;  // It will not be compared, and its basis may overflow.
    }
    std::vector<Basis1D> axes;
    for (std::size_t d = 0; call.sites != Sites::quadrature && d < axes_.size(); ++d) {
      const double x = call.item(Role::x, k, 0).of(call.entries[Role::x])[d * step + p];
      axes.push_back(op == Op::weights ? lagrange_on({0}, {{0}, {1}})
                                       : axis_at(axes_[d], polynomials_[d], x));
    }
    std::vector<long double> input;
    for (Index i = forward ? 0 : p; i < std::ssize(in); i += forward ? 1 : step) {
      input.push_back(in[i]);
    }
    const Reference found =
        axes.empty() ? at_quadrature(op, input) : evaluate_reference(axes, op, input);
    for (Index i = 0; i < std::ssize(found.values); ++i) {
      double& entry = out[forward ? i * step + p : i];
      entry = static_cast<double>(entry + found.values[i]);
    }
  }
}

Finding Oracle::compare(const Call& call, const Result& result, const Result& expected) const {
  Finding worst{call.sizes.public_verb(call.op), call.describe(), result.source, expected.source};
  if (result.stray) {
    const Stray& stray = *result.stray;
    worst.call += ", in a padded slot";
    worst.element = call.elements[stray.element].number;
    worst.component = stray.component;
    worst.direction = stray.direction;
    worst.point = stray.slot;
    worst.value = stray.value;
    worst.expected = padding_mark;
    worst.error = std::numeric_limits<double>::infinity();
    return worst;
  }
  double most = -1;
  const auto compare_item = [&](Role role, Index k, Index c) {
    const std::vector<double> tolerances = tolerance_.of(call, role, k, c);
    const Call::Item item = call.item(role, k, c);
    const auto values = item.of(result.entries[role]);
    const auto rivals = item.of(expected.entries[role]);
    for (Index i = 0; i < std::ssize(values); ++i) {
      const double tolerance = tolerances[i % std::ssize(tolerances)];
      const double gap = std::abs(values[i] - rivals[i]);
      const double error = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
      if (std::isfinite(tolerance) && excess(error, tolerance) > most) {
        most = excess(error, tolerance);
        worst.element = call.elements[k].number;
        worst.component = c;
        worst.direction =
            role == Role::gradients || item.directions > 1 ? static_cast<int>(i / item.length) : -1;
        worst.point = i % item.length + (role == Role::nodes ? 0 : call.elements[k].first);
        worst.value = values[i];
        worst.expected = rivals[i];
        worst.error = error;
        worst.tolerance = tolerance;
      }
    }
  };
  const bool all = expected.items.empty();
  const Index items =
      all ? std::ssize(call.elements) * call.components : std::ssize(expected.items);
  for (const Role role : roles) {
    for (Index n = 0; n < items && call.writes(role); ++n) {
      const Index item = all ? n : expected.items[n];
      compare_item(role, item / call.components, item % call.components);
    }
  }
  return worst;
}

}  // namespace sumfact::detail
