// The portable team kernels at arbitrary points.
#include "points/engine.hpp"
#include "points/team_launch.hpp"

namespace sumfact::detail {

/// The weights at arbitrary points.
template <class Scalar>
struct TeamOnes {
  int points_per_team;
  PointWork<Scalar> work;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    fill_ones(team, {team.league_rank(), team.league_size()}, points_per_team, work);
  }
};

namespace {

template <class Scalar, class Exec>
class PointTeamEngine final : public PointEngine<Scalar, Exec> {
  using Launches = PointLaunches<Scalar, Exec>;

 public:
  PointTeamEngine(const PointTables<Scalar>& tables, Op op)
      : PointEngine<Scalar, Exec>(Path::portable, op),
        tables_(tables),
        op_(op),
        launches_(find_launches(tables.shape)),
        plan_(plan_points(style_of<Exec>().budget(), tables.shape, launches_.strip, sizeof(Scalar),
                          point_kernel_of(op))) {
    if (!style_of<Exec>().gpu() && flow_of(op) == Flow::forward) {
      // A host's one thread takes that many points one after another, and stages nothing.
      plan_ = {.threads = PointPlan::most_threads};
    }
  }

  void apply(const Exec& exec, const PointWork<Scalar>& work) const override {
    if (op_ == Op::weights) {
      launch_at_points(exec, this->label(), Flow::forward, plan_, work.cloud,
                       TeamOnes<Scalar>{plan_.threads, work});
    } else {
      launches_.launches[point_kernel_of(op_).number()](exec, this->label(), tables_, plan_, work);
    }
  }

  std::string describe() const override { return name_of(plan_, flow_of(op_)); }

 private:
  static Launches find_launches(const Shape& shape) {
    if constexpr (std::is_same_v<Exec, ListedSpace>) {
      if (const auto* const listed = listed_point_teams().exactly_for<Launches>(shape)) {
        return listed->kernels;
      }
    }
    const Launches by_dim[] = {Launches::template of<RunTimeFunctions<Scalar, 1>>(),
                               Launches::template of<RunTimeFunctions<Scalar, 2>>(),
                               Launches::template of<RunTimeFunctions<Scalar, 3>>()};
    return by_dim[shape.dim - 1];
  }

  const PointTables<Scalar>& tables_;
  Op op_;
  Launches launches_;
  PointPlan plan_;
};

}  // namespace

template <class Scalar, class Exec>
PointEnginePointer<Scalar, Exec> make_team_engine(const PointTables<Scalar>& tables, Op op) {
  return std::make_unique<PointTeamEngine<Scalar, Exec>>(tables, op);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                   \
  template PointEnginePointer<Scalar, Exec> make_team_engine<Scalar, Exec>( \
      const PointTables<Scalar>&, Op);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
