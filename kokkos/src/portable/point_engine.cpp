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

template <class Scalar, int Dim>
struct AnySizeMaker {
  using Functions = RunTimeFunctions<Scalar, Dim>;

  static Functions make(const PointTables<Scalar>& tables) {
    return {tables.shape, tables.on_device};
  }
};

namespace {

template <class Scalar, class Exec>
class PortablePoints final : public PointEngine<Scalar, Exec> {
  using Functions = PointFunctions<Scalar, Exec>;

 public:
  explicit PortablePoints(const PointTables<Scalar>& tables)
      : PointEngine<Scalar, Exec>(Path::portable),
        tables_(tables),
        functions_(find(tables.shape)) {}

  void prepare(Op /*op*/) const override {}

  void apply(const Exec& exec, Op op, const PointWork<Scalar>& work) const override {
    const PointPlan planned = plan(op);
    if (op == Op::weights) {
      launch_at_points(exec, this->label(op), Flow::forward, planned, work.cloud,
                       TeamOnes<Scalar>{planned.threads, work});
    } else {
      functions_.launches[point_kernel_of(op).number()](exec, this->label(op), tables_, planned,
                                                        work);
    }
  }

  PointPlan plan(Op op) const override {
    PointPlan planned = plan_points(style_of<Exec>.budget(), tables_.shape, functions_.strip,
                                    sizeof(Scalar), point_kernel_of(op));
    if (!style_of<Exec>.gpu() && flow_of(op) == Flow::forward) {
      planned = {.threads = 256};  // A host's one thread takes that many points in turn.
    }
    return planned;
  }

 private:
  static Functions find(const Shape& shape) {
    // The tables are packed for this very shape, so a listing that assumes less does not serve.
    for (const Listing& listing : points::listings()) {
      if (listing.shape == shape && listing.kernels.type() == typeid(Functions)) {
        return std::any_cast<Functions>(listing.kernels);
      }
    }
    return shape.dim == 1   ? Functions::template of<AnySizeMaker<Scalar, 1>>()
           : shape.dim == 2 ? Functions::template of<AnySizeMaker<Scalar, 2>>()
                            : Functions::template of<AnySizeMaker<Scalar, 3>>();
  }

  const PointTables<Scalar>& tables_;
  Functions functions_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_portable_engine(
    const PointTables<Scalar>& tables) {
  return std::make_unique<PortablePoints<Scalar, Exec>>(tables);
}

#define SUMFACT_INSTANTIATE(Exec) SUMFACT_INSTANTIATE_PORTABLE(PointEngine, PointTables, Exec)
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
