#include <sumfact/detail/check/oracle.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include <sumfact/detail/points/chebyshev.hpp>

namespace sumfact::detail {
namespace {

std::vector<Basis1D> series_of(const std::vector<Basis1D>& axes) {
  std::vector<Basis1D> series;
  for (const Basis1D& axis : axes) {
    const std::optional<Basis1D> form = chebyshev_form(axis);
    if (!form) {
      return {};
    }
    series.push_back(*form);
  }
  return series;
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
    : axes_(axes), series_(series_of(axes)), tolerance_(axes, series_, precision) {}

Oracle::Oracle(std::shared_ptr<const DenseData> tables, Precision precision)
    : dense_(std::move(tables)), tolerance_(*dense_, precision) {}

Result Oracle::reference(const Call& call, double terms, Index seed) const {
  const Index rows = call.size(Role::values) + call.size(Role::gradients);
  // A row also allocates, which costs as much as some 30 terms.
  const double share = terms / (static_cast<double>(rows + 1) * (call.sizes.nodes + 30));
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
      if (call.has(role) &&
          std::isfinite(tolerance_.of(call, call.writes(role) ? role : Role::nodes, k, c))) {
        evaluate(call, role, k, c, result.entries);
      }
    }
  }
  return result;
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
  for (Index p = 0; p < step; ++p) {
    std::vector<Basis1D> axes = axes_;
    for (std::size_t d = 0; call.sites != Sites::quadrature && d < axes.size(); ++d) {
      const double x = call.item(Role::x, k, 0).of(call.entries[Role::x])[d * step + p];
      axes[d] = op == Op::weights ? lagrange_on({0}, {{0}, {1}}) : axis_at(axes_[d], series_[d], x);
    }
    std::vector<long double> input;
    for (Index i = forward ? 0 : p; i < std::ssize(in); i += forward ? 1 : step) {
      input.push_back(in[i]);
    }
    const Reference found =
        dense_ ? evaluate_reference(*dense_, op, input) : evaluate_reference(axes, op, input);
    for (Index i = 0; i < std::ssize(found.values); ++i) {
      double& entry = out[forward ? i * step + p : i];
      entry = static_cast<double>(entry + found.values[i]);
    }
  }
}

Finding Oracle::compare(const Call& call, const Result& result, const Result& expected) const {
  Finding worst{call.op, call.describe(), result.source, expected.source};
  double most = -1;
  const auto compare_item = [&](Role role, Index k, Index c) {
    const double tolerance = tolerance_.of(call, role, k, c);
    const Call::Item item = call.item(role, k, c);
    const auto values = item.of(result.entries[role]);
    const auto rivals = item.of(expected.entries[role]);
    for (Index i = 0; i < std::ssize(values) && std::isfinite(tolerance); ++i) {
      const double gap = std::abs(values[i] - rivals[i]);
      const double error = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
      if (excess(error, tolerance) > most) {
        most = excess(error, tolerance);
        worst.element = call.elements[k].number;
        worst.component = c;
        worst.direction = role == Role::gradients ? static_cast<int>(i / item.length) : -1;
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
