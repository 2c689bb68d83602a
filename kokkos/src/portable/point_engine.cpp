#include "portable/engines.hpp"
#include "portable/point_launch.hpp"

namespace sumfact::detail {

template <class Scalar>
struct TeamOnes {
  int turn;
  PointWork<Scalar> work;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    fill_ones(team, {team.league_rank(), team.league_size()}, turn, work);
  }
};

namespace {

template <class Scalar, class Exec>
class TeamPoints final : public PointEngine<Scalar, Exec> {
  using Launches = PointLaunches<Scalar, Exec>;

 public:
  explicit TeamPoints(const PointTables<Scalar>& tables)
      : PointEngine<Scalar, Exec>(Path::portable), tables_(tables), launches_(find(tables.shape)) {}

  void prepare(Op /*op*/) const override {}

  void apply(const Exec& exec, Op op, const PointWork<Scalar>& work) const override {
    const PointPlan planned = plan(op);
    if (op == Op::weights) {
      launch_at_points(exec, this->label(op), Flow::forward, planned, work.cloud,
                       TeamOnes<Scalar>{planned.threads, work});
    } else {
      launches_.launches[point_kernel_of(op).number()](exec, this->label(op), tables_, planned,
                                                       work);
    }
  }

  std::string kernel(Op op) const override { return name_of(plan(op), flow_of(op)); }

 private:
  PointPlan plan(Op op) const {
    PointPlan planned = plan_points(style_of<Exec>.budget(), tables_.shape, launches_.strip,
                                    sizeof(Scalar), point_kernel_of(op));
    if (!style_of<Exec>.gpu() && flow_of(op) == Flow::forward) {
      planned = {.threads = 256};  // A host's one thread takes that many points in turn.
    }
    return planned;
  }

  static Launches find(const Shape& shape) {
    // The tables are packed for this very shape, so a listing that assumes less does not serve.
    const auto* const listed = find_exactly<Launches>(points::listings(), shape);
    if (listed != nullptr) {
      return *listed;
    }
    const Launches by_dim[] = {Launches::template of<RunTimeFunctions<Scalar, 1>>(),
                               Launches::template of<RunTimeFunctions<Scalar, 2>>(),
                               Launches::template of<RunTimeFunctions<Scalar, 3>>()};
    return by_dim[shape.dim - 1];
  }

  const PointTables<Scalar>& tables_;
  Launches launches_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_team_engine(
    const PointTables<Scalar>& tables) {
  return std::make_unique<TeamPoints<Scalar, Exec>>(tables);
}

#define SUMFACT_INSTANTIATE(Exec) SUMFACT_INSTANTIATE_TEAM(PointEngine, PointTables, Exec)
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
