#include <sumfact/basis_verbs.hpp>

#include <sumfact/detail/spaces.hpp>

#include "basis/impl.hpp"

namespace sumfact {

template <class Scalar, class Exec>
void BasisVerbs<Scalar, Exec>::apply(const Exec& exec, Op op, const Input& in, const Output& out,
                                     Update update) const {
  impl_->apply_and_verify(exec, op, in, out, update);
}

template <class Scalar, class Exec>
Description BasisVerbs<Scalar, Exec>::describe(Op op) const {
  return impl_->describe(op, detail::Order::entries);
}

template <class Scalar, class Exec>
Description BasisVerbs<Scalar, Exec>::describe_apply(Op op, const Input& in,
                                                     const Output& out) const {
  return impl_->describe(op, impl_->check(op, in, out, Update::overwrite).order());
}

template <class Scalar, class Exec>
int BasisVerbs<Scalar, Exec>::dim() const {
  return impl_->sizes().dim;
}

template <class Scalar, class Exec>
int BasisVerbs<Scalar, Exec>::num_nodes() const {
  return impl_->sizes().nodes;
}

template <class Scalar, class Exec>
int BasisVerbs<Scalar, Exec>::num_points() const {
  return impl_->sizes().points;
}

SUMFACT_INSTANTIATE_CLASS(BasisVerbs)

}  // namespace sumfact
