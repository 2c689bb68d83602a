#include "point_dispatcher.hpp"

#include "hip_bridge.hpp"
#include "portable/engines.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
PointDispatcher<Scalar, Exec>::PointDispatcher(const Exec& exec, const TensorTables<Scalar>& tables,
                                               const Dispatcher<Scalar, Exec>& basis,
                                               Mapping mapping)
    : basis_(basis),
      tables_(tables.for_points()),
      portable_(make_portable_engine<Exec>(tables_, mapping)),
      hip_(basis.path() == Path::hip ? make_hip_engine(exec, tables_) : nullptr) {}

template <class Scalar, class Exec>
void PointDispatcher<Scalar, Exec>::apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                                          const PointArrays<Scalar>& arrays, Update update) const {
  const PointWork<Scalar> work = check(exec, op, at, arrays, update);
  const PointEngine<Scalar, Exec>& engine = engine_for(op, nullptr);
  const Index outputs = flow_of(op) == Flow::forward ? work.cloud.places : work.cloud.elements;
  if (outputs > 0 && work.components > 0) {
    engine.apply(exec, op, work);
  }
}

template <class Scalar, class Exec>
PointWork<Scalar> PointDispatcher<Scalar, Exec>::check(const Exec& exec, Op op,
                                                       const PointSet<Scalar, Exec>& at,
                                                       const PointArrays<Scalar>& arrays,
                                                       Update update) const {
  const PointWork<Scalar> work =
      make_point_work(basis_.call(op), op, basis_.sizes(), at.cloud, at.x, arrays, update);
  basis_.check_device(op, "exec", device_of(exec));
  basis_.check_device(op, "the points", at.device);
  return work;
}

template <class Scalar, class Exec>
Description PointDispatcher<Scalar, Exec>::describe(Op op) const {
  static_cast<void>(basis_.call(op));
  std::string reason = basis_.reason();
  const PointEngine<Scalar, Exec>& engine = engine_for(op, &reason);
  return {engine.path(), engine.kernel(op), reason};
}

template <class Scalar, class Exec>
const PointEngine<Scalar, Exec>& PointDispatcher<Scalar, Exec>::engine_for(
    Op op, std::string* reason) const {
  if (op != Op::weights && !tables_.obstacle.empty()) {
    refuse(basis_.call(op),
           "this basis cannot be evaluated at arbitrary points: ", tables_.obstacle);
  }
  if (hip_) {
    try {
      hip_->prepare(op);
      return *hip_;
    } catch (const Unavailable& obstacle) {
      const std::string why = basis_.fall_back(obstacle);
      if (reason != nullptr) {
        *reason = why;
      }
    }
  }
  return *portable_;
}

#define SUMFACT_INSTANTIATE(Exec)              \
  template class PointDispatcher<float, Exec>; \
  template class PointDispatcher<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
