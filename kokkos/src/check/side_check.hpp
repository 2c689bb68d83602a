// Checks the kernels that fill side vectors and hand their results on, against sums on the host.
#pragma once

#include <random>

#include <sumfact/detail/check/oracle.hpp>

#include "operator/side_fields.hpp"

namespace sumfact::detail {

/// The entry of S x, or of its transpose, that is furthest out of its tolerance. Allocates and
/// fences `exec`.
template <class Scalar, class Exec>
Finding check_side_map(const Exec& exec, const SideMap<Scalar, Exec>& map,
                       const TermField<Scalar, Exec>& field, Flow flow) {
  const bool forward = flow == Flow::forward;
  const int components = field.components;
  const Index sizes[] = {field.restriction->unknowns, map.numbering().size()};
  std::vector<Scalar> x(sizes[forward ? 0 : 1] * components);
  std::mt19937 engine(1);
  std::ranges::generate(x, [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); });
  const Index size = sizes[forward ? 1 : 0] * components;
  const auto from = to_device(exec, "sumfact::check::vector", x);
  const auto to = to_device(exec, "sumfact::check::vector", std::vector<Scalar>(size));
  const Vector<Scalar> in{from.data(), components, 1};
  const Vector<Scalar> out{to.data(), components, 1};
  forward ? map.fill(exec, in.as_input(), out, {0, components})
          : map.hand_on(exec, in, out, {0, components});

  std::vector<long double> sums(size);
  std::vector<double> magnitudes(size);
  std::vector<int> terms(size);
  for (const auto& [slot, unknown, weight] : map.entries(components)) {
    const Index row = forward ? slot : unknown;
    const long double term = static_cast<long double>(weight) * x[forward ? unknown : slot];
    sums[row] += term;
    magnitudes[row] += static_cast<double>(std::abs(term));
    ++terms[row];
  }
  Finding worst{Op::apply, forward ? "resolving dependents" : "handing on the shares of dependents",
                field.name, "the reference"};
  worst.field = field.position;
  worst.element = worst.point = -1;
  Finding entry = worst;
  const std::vector<Scalar> found = to_host(exec, to);
  for (Index k = 0; k < size; ++k) {
    entry.unknown = forward ? map.numbering().unknowns[k / components] : k / components;
    entry.component = k % components;
    entry.value = found[k];
    entry.expected = static_cast<double>(sums[k]);
    entry.tolerance = (2 + terms[k]) * magnitudes[k] * std::numeric_limits<Scalar>::epsilon();
    const double gap = std::abs(entry.value - entry.expected);
    entry.error = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
    worst = k == 0 || is_better(worst, entry) ? entry : worst;
  }
  return worst;
}

/// `fields` are the user's, and `name` starts the text of each finding's call.
template <class Scalar, class Exec>
void check_side_maps(const Exec& exec, const TermFields<Scalar, Exec>& fields,
                     const SideFields<Scalar, Exec>& side, const std::string& name,
                     Report& report) {
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (std::size_t k = 0; k < fields.wholes(flow).size(); ++k) {
      report.findings.push_back(
          check_side_map(exec, side.map(flow, k), fields.wholes(flow)[k], flow));
      report.findings.back().call.insert(0, name);
    }
  }
}

}  // namespace sumfact::detail
