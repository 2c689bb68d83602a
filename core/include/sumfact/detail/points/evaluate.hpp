// Fields at points: a thread for each point. Neighbouring threads mostly read the same nodes, which
// the cache serves at once, and the work is even however the points are spread.
#pragma once

#include <sumfact/detail/line.hpp>
#include <sumfact/detail/points/cloud.hpp>
#include <sumfact/detail/points/plan.hpp>
#include <sumfact/detail/sweep.hpp>

namespace sumfact::detail {

/// The functions of axes 0 to `Axis` at one point.
template <class Functions, bool Gradients, int Axis = Functions::dim - 1>
class Probe {
  using Scalar = typename Functions::Scalar;

 public:
  /// The value, then the derivatives.
  static constexpr int results = Gradients ? Axis + 2 : 1;

  SUMFACT_INLINE Probe(const Functions& functions, const Scalar* x)
      : lower_(functions, x),
        count_(functions.template count<Axis>()),
        values_(functions.template at<Axis, Factor::interp>(x[Axis])),
        slopes_(functions.template at < Axis,
                Gradients ? Factor::grad : Factor::interp > (x[Axis])) {}

  SUMFACT_INLINE int size() const { return count_ * lower_.size(); }

  /// Contracts the nodes at `u`, which lie `step` apart, from the first axis up.
  SUMFACT_INLINE void evaluate(const Scalar* u, Index step, Scalar* sums) const {
    [[maybe_unused]] constexpr int unroll = Functions::template unroll<Axis>;
    clear<results>(sums);
    SUMFACT_UNROLL_BY(unroll)
    for (int i = 0; i < count_; ++i) {
      Scalar below[Lower::results];
      lower_.evaluate(u + i * lower_.size() * step, step, below);
      const Scalar value = values_[i];
      SUMFACT_UNROLL
      for (int k = 0; k < Lower::results; ++k) {
        sums[k] += value * below[k];
      }
      if constexpr (Gradients) {
        sums[Axis + 1] += slopes_[i] * below[0];
      }
    }
  }

 private:
  using Lower = Probe<Functions, Gradients, Axis - 1>;
  using Line = typename Functions::template Line<Axis>;

  Lower lower_;
  int count_;
  Line values_;
  Line slopes_;  // Unused, and so never computed, without gradients.
};

template <class Functions, bool Gradients>
class Probe<Functions, Gradients, -1> {
  using Scalar = typename Functions::Scalar;

 public:
  static constexpr int results = 1;

  SUMFACT_INLINE Probe(const Functions& /*functions*/, const Scalar* /*x*/) {}
  SUMFACT_INLINE int size() const { return 1; }
  SUMFACT_INLINE void evaluate(const Scalar* u, Index /*step*/, Scalar* sums) const { *sums = *u; }
};

/// Visits the element and number of each point that falls to this team.
template <class Team, class Scalar, class Visit>
SUMFACT_INLINE void for_each_point(const Team& team, TeamPlace place, int threads,
                                   const Cloud<Scalar>& cloud, const Visit& visit) {
  for (Index first = Index{place.index} * threads; first < cloud.places;
       first += Index{place.count} * threads) {
    share_out(team, static_cast<int>(smaller<Index>(threads, cloud.places - first)), [&](int k) {
      const auto [element, point, exists] = cloud.place(first + k);
      if (exists) {
        visit(element, point);
      }
    });
  }
}

template <bool Gradients, class Team, class Functions, class Scalar>
SUMFACT_INLINE void evaluate_at_points(const Team& team, TeamPlace place, const PointPlan& plan,
                                       const Functions& functions, const PointWork<Scalar>& work) {
  for_each_point(team, place, plan.threads, work.cloud, [&](Index e, Index point) {
    Scalar x[Functions::dim];
    SUMFACT_UNROLL
    for (int d = 0; d < Functions::dim; ++d) {
      x[d] = work.cloud.x(e, 0, d, point);
    }
    const Probe<Functions, Gradients> probe(functions, x);

    SUMFACT_UNROLL_BY(1)
    for (Index c = 0; c < work.components; ++c) {
      const Scalar* const u = work.nodes.from(e, c).data;
      Scalar sums[Probe<Functions, Gradients>::results];
      if (work.nodes.entry == 1) {  // Then every address is a constant offset.
        probe.evaluate(u, 1, sums);
      } else {
        probe.evaluate(u, work.nodes.entry, sums);
      }
      if (work.values.data != nullptr) {
        put(work.values(e, c, 0, point), sums[0], work.update);
      }
      SUMFACT_UNROLL
      for (int d = 0; d < (Gradients ? Functions::dim : 0); ++d) {
        put(work.gradients(e, c, d, point), sums[1 + d], work.update);
      }
    }
  });
}

/// `weights` at points.
template <class Team, class Scalar>
SUMFACT_INLINE void fill_ones(const Team& team, TeamPlace place, int threads,
                              const PointWork<Scalar>& work) {
  for_each_point(team, place, threads, work.cloud,
                 [&](Index e, Index point) { work.values(e, 0, 0, point) = 1; });
}

}  // namespace sumfact::detail
