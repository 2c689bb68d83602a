#include <sumfact/detail/point_verbs.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/detail/verbs.hpp>

#include "parts.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
void Verbs<Scalar, Exec>::apply(const Exec& exec, Op op, const Array<const Scalar>& in,
                                const Array<Scalar>& out, Update update) const {
  if (const auto* const verifier = parts_->verifier()) {
    verifier->apply(exec, op, in, out, update);
  } else {
    parts_->dispatcher().apply(exec, op, in, out, update);
  }
}

template <class Scalar, class Exec>
Description Verbs<Scalar, Exec>::describe(Op op) const {
  return parts_->dispatcher().describe(op, Order::entries);
}

template <class Scalar, class Exec>
Description Verbs<Scalar, Exec>::describe_apply(Op op, const Array<const Scalar>& in,
                                                const Array<Scalar>& out) const {
  return parts_->dispatcher().describe(
      op, parts_->dispatcher().check(op, in, out, Update::overwrite).order());
}

template <class Scalar, class Exec>
int Verbs<Scalar, Exec>::dim() const {
  return parts_->dispatcher().sizes().dim;
}

template <class Scalar, class Exec>
int Verbs<Scalar, Exec>::num_nodes() const {
  return parts_->dispatcher().sizes().nodes;
}

template <class Scalar, class Exec>
int Verbs<Scalar, Exec>::num_points() const {
  return parts_->dispatcher().sizes().points;
}

template <class Scalar, class Exec>
void PointVerbs<Scalar, Exec>::apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
                                     const PointArrays<Scalar>& arrays, Update update) const {
  if (const auto* const verifier = parts_->verifier()) {
    verifier->apply(exec, op, at, arrays, update);
  } else {
    parts_->at_points()->apply(exec, op, at, arrays, update);
  }
}

template <class Scalar, class Exec>
Description PointVerbs<Scalar, Exec>::describe_at_points(Op op) const {
  return parts_->at_points()->describe(op);
}

#define SUMFACT_INSTANTIATE(Exec)         \
  template class Verbs<float, Exec>;      \
  template class Verbs<double, Exec>;     \
  template class PointVerbs<float, Exec>; \
  template class PointVerbs<double, Exec>;
SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE)

}  // namespace sumfact::detail
