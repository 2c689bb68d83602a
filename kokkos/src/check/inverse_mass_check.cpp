// Checks an InverseMass. The reference applies the mass matrix of each element to a random vector,
// which every engine must then give back.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include <sumfact/cross_check.hpp>

#include "check/restriction_copy.hpp"
#include "matrix/inverse_mass.hpp"

namespace sumfact {
namespace detail {
namespace {

/// Vectors with this many components, in LayoutRight.
constexpr int checked_components = 2;

struct MassProblem {
  std::vector<double> solution;
  std::vector<double> right_side;
  std::vector<double> tolerances;  ///< For each unknown.
};

template <class Scalar, class Exec>
MassProblem pose_problem(const Exec& exec, const InverseMassImpl<Scalar, Exec>& inverse) {
  const RestrictionImpl<Exec>& restriction = inverse.restriction;
  const int nodes = inverse.basis->sizes().nodes;
  const int points = inverse.basis->sizes().points;
  const double rounding = 8 * inverse.basis->sizes().dim * std::numeric_limits<Scalar>::epsilon();
  const auto on_device =
      allocate<Scalar>(exec, "sumfact::check::input", Index{restriction.elements} * points);
  inverse.mesh->write_sites(exec, {on_device.data(), points, 0, 0, 1}, SiteQuantity::measure);
  const std::vector<Scalar> dx = to_host(exec, on_device);
  const std::vector<Scalar> weights = to_host(exec, inverse.basis->point_weights(), points);
  const ReferenceRestriction reference = reference_copy(exec, restriction);
  const Oracle oracle = inverse.basis->make_oracle(exec);
  const std::vector<double> zeros(Index{restriction.unknowns} * checked_components);
  MassProblem made{zeros, zeros, std::vector<double>(restriction.unknowns)};
  std::mt19937 engine(1);
  for (Index item = 0; item < Index{restriction.elements} * checked_components; ++item) {
    const Index e = item / checked_components;
    std::vector<long double> u(nodes);
    std::ranges::generate(u, [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); });
    std::vector<long double> at_points = oracle.at_quadrature(Op::interp, u).values;
    std::vector<double> determinants(points);
    for (int q = 0; q < points; ++q) {
      at_points[q] *= dx[e * points + q];
      determinants[q] = dx[e * points + q] / weights[q];
    }
    const auto product = oracle.at_quadrature(Op::interp_transpose, at_points).values;
    const auto [least, most] = std::ranges::minmax(determinants);
    const ReferenceRestriction::Item own{e, static_cast<int>(item % checked_components),
                                         checked_components};
    reference.scatter(own, std::vector<double>(product.begin(), product.end()), made.right_side);
    for (const Index k :
         reference.scatter(own, std::vector<double>(u.begin(), u.end()), made.solution)) {
      // Rounding the right side alone moves the solution by epsilon times the condition number.
      made.tolerances[k / checked_components] = rounding * inverse.condition() * most / least;
    }
  }
  return made;
}

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
Report cross_check(const Exec& exec, const InverseMass<Scalar, Exec>& inverse) {
  using detail::checked_components, detail::EngineKind, detail::Index;
  const auto& impl = *detail::SharedState::of(inverse);
  impl.restriction.check_device("cross_check", exec);
  const auto [solution, right_side, tolerances] = detail::pose_problem(exec, impl);
  const auto x = detail::to_device(exec, "sumfact::check::vector",
                                   std::vector<Scalar>(right_side.begin(), right_side.end()));
  const Index unknowns = impl.restriction.unknowns;
  const detail::Layout layout{2, {unknowns, checked_components}, {checked_components, 1}};
  Report report;
  for (const EngineKind kind : {EngineKind::hip, EngineKind::portable, EngineKind::unfused}) {
    const std::optional<Description> ran = impl.describe(kind);
    if (!ran) {
      continue;
    }
    const auto y =
        detail::to_device(exec, "sumfact::check::vector",
                          std::vector(solution.size(), std::numeric_limits<Scalar>::quiet_NaN()));
    impl.apply(exec, {x.data(), layout}, {y.data(), layout}, Update::overwrite, kind);
    Finding entry{Op::apply, "the inverse mass", detail::text(ran->path, ": ", ran->kernel),
                  "the reference"};
    Finding& worst = report.findings.emplace_back(entry);
    entry.element = -1;
    entry.field = 0;
    const std::vector<Scalar> found = detail::to_host(exec, y);
    for (Index k = 0; k < std::ssize(found); ++k) {
      entry.unknown = k / checked_components;
      entry.component = k % checked_components;
      entry.value = found[k];
      entry.expected = solution[k];
      entry.error = std::isnan(entry.value) ? std::numeric_limits<double>::infinity()
                                            : std::abs(entry.value - entry.expected);
      entry.tolerance = tolerances[entry.unknown];
      if (k == 0 || detail::is_better(worst, entry)) {
        worst = entry;
      }
    }
  }
  return report;
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) \
  template Report cross_check(const Exec&, const InverseMass<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact
