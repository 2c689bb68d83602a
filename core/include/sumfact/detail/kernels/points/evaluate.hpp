// The forward verbs at arbitrary points. Each point has its own thread, so the load is balanced
// however the points are spread over the elements.
//
// Where a team's points lie in few elements, their nodal values are staged in shared memory, which
// can broadcast one scalar to many threads at once. In a sparser cloud, each thread reads its
// element's values from global memory.
#pragma once

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/kernels/points/contraction.hpp>
#include <sumfact/detail/kernels/points/plan.hpp>
#include <sumfact/detail/kernels/staging.hpp>

namespace sumfact::detail {

/// Deals out the points, or slots, to the teams of a league, `points_per_team` at a time. Calls
/// `visit(first, last)` on runs of this team's share that have at most one point for each thread.
/// The range includes `last`.
template <TeamLike Team, class Visit>
SUMFACT_INLINE void for_each_run(const Team& team, League league, int points_per_team,
                                 Index num_points, const Visit& visit) {
  SUMFACT_UNROLL_BY(1)
  for (Index start = Index{league.rank} * points_per_team; start < num_points;
       start += Index{league.size} * points_per_team) {
    SUMFACT_UNROLL_BY(1)
    for (int done = 0; done < points_per_team && start + done < num_points;
         done += team.team_size()) {
      visit(start + done,
            smaller(start + smaller(done + team.team_size(), points_per_team), num_points) - 1);
    }
  }
}

/// One thread's part of the kernel.
template <bool Gradients, TeamLike Team, class Functions>
class Evaluation {
  using Scalar = typename Functions::Scalar;
  using Point = PointContraction<Functions, Gradients>;

 public:
  SUMFACT_INLINE Evaluation(const Team& team, const PointPlan& plan, const Functions& functions,
                            const PointWork<Scalar>& work, Scalar* scratch)
      : team_(team), plan_(plan), functions_(functions), work_(work), scratch_(scratch) {}

  SUMFACT_INLINE void run(League league) const {
    for_each_run(team_, league, plan_.threads, work_.cloud.size, *this);
  }

  /// Evaluates one run of points. A thread that has no point still helps to stage and takes part in
  /// the barriers, so it computes at the origin and discards its result.
  ///
  /// A lambda in its place would be too large for LLVM 19 to inline.
  SUMFACT_INLINE void operator()(Index first, Index last) const {
    const Cloud<Scalar>& cloud = work_.cloud;
    const Index index = smaller(first + team_.team_rank(), last);
    auto at = cloud.locate(index);
    at.exists &= first + team_.team_rank() <= last;
    const int element = cloud.owner(index);
    const int low = cloud.owner(first);
    const int high = cloud.owner(last);

    Scalar x[Functions::dim];
    SUMFACT_UNROLL
    for (int d = 0; d < Functions::dim; ++d) {
      x[d] = at.exists ? work_.cloud.x(at.row, 0, d, at.point) : 0;
    }
    const Point point(functions_, x);
    const bool staged = high - low < plan_.tile && work_.nodes.entry == 1;

    SUMFACT_UNROLL_BY(1)
    for (Index c = 0; c < work_.components; ++c) {
      Scalar sums[Point::results];
      if (staged) {
        stage(work_.nodes.from(low, c), high - low + 1, point.size());
        point.evaluate(scratch_ + (element - low) * plan_.pitch, 1, sums);
        finish_here<Point::results>(sums);
        team_.team_barrier();
      } else {
        point.evaluate(work_.nodes.from(element, c).data, work_.nodes.entry, sums);
      }
      if (at.exists && work_.values.data != nullptr) {
        put(work_.values(at.row, c, 0, at.point), sums[0], work_.update);
      }
      SUMFACT_UNROLL
      for (int d = 0; d < (Gradients ? Functions::dim : 0); ++d) {
        if (at.exists) {
          put(work_.gradients(at.row, c, d, at.point), sums[1 + d], work_.update);
        }
      }
    }
  }

 private:
  /// Copies one component of `elements` consecutive elements into shared memory, and waits for the
  /// team.
  SUMFACT_INLINE void stage(const ItemArray<Scalar>& u, int elements, int nodes) const {
    const int threads = team_.team_size();
    SUMFACT_UNROLL_BY(1)
    for (int start = 0; start < elements * nodes; start += Functions::burst * threads) {
      StagedEntries<Scalar, Functions::burst> share{
          start + team_.team_rank(), threads, nodes, 1, {}};
      share.load(ItemArray<const Scalar>{u.data, 0, u.group, 0, 1}, elements);
      share.write(scratch_, {nodes, plan_.pitch, 0}, elements);
    }
    team_.team_barrier();
  }

  const Team& team_;
  const PointPlan& plan_;
  const Functions& functions_;
  const PointWork<Scalar>& work_;
  Scalar* scratch_;
};

/// The kernel of the verb `weights` at arbitrary points, which gives each point the weight one.
template <TeamLike Team, class Scalar>
SUMFACT_INLINE void fill_ones(const Team& team, League league, int points_per_team,
                              const PointWork<Scalar>& work) {
  for_each_run(team, league, points_per_team, work.cloud.size, [&](Index first, Index last) {
    const auto at = work.cloud.locate(smaller(first + team.team_rank(), last));
    if (at.exists && first + team.team_rank() <= last) {
      work.values(at.row, 0, 0, at.point) = 1;
    }
  });
}

}  // namespace sumfact::detail
