#include <sumfact/detail/check/operator_reference.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "element_run.hpp"

namespace sumfact::detail {
namespace {

/// The reference takes consecutive elements together until they have this many points.
constexpr Index points_at_a_time = 1 << 14;

}  // namespace

template <class Scalar>
std::vector<int> OperatorReference<Scalar>::choose_elements(const ReferencePoints& points,
                                                            Index most_points, Index seed) const {
  std::vector<int> chosen(elements);
  std::iota(chosen.begin(), chosen.end(), 0);
  const Index all_points = points.offset(0, elements);
  if (all_points <= most_points) {
    return chosen;
  }
  // An unknown usually belongs to a few elements.
  constexpr Index usual_sharers = 4;
  const Index seeds = most_points / divide_up<Index>(all_points, elements) / usual_sharers;
  std::vector<bool> needed(elements);
  std::mt19937_64 engine(seed);
  for (const Index e : sample(elements, out.empty() ? larger<Index>(1, seeds) : 0, seed)) {
    needed[e] = true;
  }
  std::vector<std::vector<bool>> wanted(out.size());
  for (const ReferenceField& field : out) {
    wanted[field.vector].resize(field.restriction.unknowns);
    for (const Index e : sample(elements, larger<Index>(1, seeds / std::ssize(out)), seed)) {
      const Index at = e * field.sizes.nodes + engine() % field.sizes.nodes;
      wanted[field.vector][field.restriction.indices[at]] = true;
    }
  }
  for (const ReferenceField& field : out) {
    for (Index at = 0; at < std::ssize(field.restriction.indices); ++at) {
      if (wanted[field.vector][field.restriction.indices[at]]) {
        needed[at / field.sizes.nodes] = true;
      }
    }
  }
  std::erase_if(chosen, [&](int e) { return !needed[e]; });
  return chosen;
}

template <class Scalar>
std::vector<ExpectedVector> OperatorReference<Scalar>::apply(
    const std::vector<HostVector>& x, const ReferencePoints& points,
    const std::vector<ReferenceSide>& sides, const std::vector<int>& chosen,
    const CallPhysics& physics) const {
  std::vector<bool> is_chosen(elements);
  for (const int e : chosen) {
    is_chosen[e] = true;
  }
  std::vector<ExpectedVector> y;
  for (std::size_t k = 0; k < out.size(); ++k) {
    const ReferenceField& field = out[k];
    const int components = signature.out.fields[k].components;
    if (field.vector == std::ssize(y)) {
      const HostVector zeros(Index{field.restriction.unknowns} * components);
      y.push_back({zeros, zeros, std::vector<int>(field.restriction.unknowns),
                   std::vector<bool>(zeros.size())});
    }
    ExpectedVector& own = y.back();
    for (Index at = 0; at < std::ssize(field.restriction.indices); ++at) {
      ++own.terms[field.restriction.indices[at]];
      if (!is_chosen[at / field.sizes.nodes]) {
        std::fill_n(&own.tolerances[Index{field.restriction.indices[at]} * components], components,
                    unknown_tolerance);
      }
    }
  }
  for (const auto& [kind, entries, own_rows, own_points] : direct) {
    const Index size = own_rows * own_points * entries;
    y.push_back(
        {HostVector(size,
                    kind == ArgumentKind::maximum ? std::numeric_limits<Scalar>::lowest() : 0),
         HostVector(size, std::ssize(chosen) < elements ? unknown_tolerance : 0),
         std::vector<int>(size / entries, kind == ArgumentKind::integral ? 1 : 0),
         std::vector<bool>(size), 0, kind});
  }
  for (std::size_t k = 0; k < chosen.size();) {
    const int first = chosen[k++];
    int count = 1;
    for (; k < chosen.size() && chosen[k] == first + count &&
           points.offset(first, first + count) + count < points_at_a_time;
         ++k) {
      ++count;
    }
    add_elements(*this, points, sides, first, count, x, physics, y);
  }
  return y;
}

template <class Scalar>
Finding OperatorReference<Scalar>::compare(const std::vector<HostVector>& y,
                                           const std::vector<ExpectedVector>& expected,
                                           const std::vector<HostVector>& before) const {
  Finding worst{Op::apply, before.empty() ? "overwriting" : "adding", "", "the reference"};
  Finding entry = worst;
  for (entry.field = 0; entry.field < std::ssize(y); ++entry.field) {
    const auto& [values, tolerances, terms, reached, not_finite, kind] = expected[entry.field];
    const Index components = std::ssize(values) / larger<Index>(1, std::ssize(terms));
    for (Index k = 0; k < std::ssize(values); ++k) {
      const double start = before.empty() ? 0 : before[entry.field][k];
      entry.unknown = k / components;
      entry.component = k % components;
      entry.value = y[entry.field][k];
      entry.expected = start + values[k];
      if (kind == ArgumentKind::maximum && !before.empty()) {
        entry.expected = larger(start, values[k]);
      } else if (kind == ArgumentKind::point_data && reached[k]) {
        entry.expected = values[k];
      } else if (kind == ArgumentKind::point_data && before.empty()) {
        continue;  // Other rows must keep what they had, which is not known here.
      }
      // Each term that a scatter adds is rounded to the size of the running sum.
      entry.tolerance = tolerances[k] + terms[entry.unknown] *
                                            (std::abs(start) + std::abs(values[k])) *
                                            std::numeric_limits<Scalar>::epsilon();
      const double gap = std::abs(entry.value - entry.expected);
      entry.error = std::isnan(gap) ? std::numeric_limits<double>::infinity() : gap;
      if (std::isfinite(entry.tolerance) && (worst.field < 0 || is_better(worst, entry))) {
        worst = entry;
      }
    }
  }
  return worst;
}

template struct OperatorReference<float>;
template struct OperatorReference<double>;

}  // namespace sumfact::detail
