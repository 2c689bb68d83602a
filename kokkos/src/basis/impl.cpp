#include "basis/impl.hpp"

#include "basis/engines.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
BasisImpl<Scalar, Exec>::BasisImpl(const Exec& exec, const char* name, Options options)
    : name_(name),
      calls_(name),
      verifier_(CheckedVerbs<Scalar, Exec>::if_wanted(name, *this)),
      dispatcher_(name, options,
                  is_host<Exec> && !find_hip_backend<Scalar, Exec>() ? Paths::one : Paths::two,
                  device_of(exec)) {}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::choose_engine(const Exec& exec, const TensorTables<Scalar>& tables) {
  const Shape& shape = tables.shape();
  collocated_ = shape.collocated;
  adopt_engine(choose_basis_engine(exec, dispatcher_, tables),
               {shape.dim, shape.num_nodes(), shape.num_points()}, tables.point_weights());
}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::choose_engine(const Exec& exec, const DenseTables<Scalar>& tables) {
  adopt_engine(choose_basis_engine(exec, dispatcher_, tables), tables.sizes(),
               tables.point_weights());
}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::adopt_engine(Choice<BasisEnginePointer<Scalar, Exec>> choice,
                                           ElementSizes sizes, const Scalar* weights) {
  choice_ = std::move(choice);
  dispatcher_ = dispatcher_.after(choice_);
  sizes_ = sizes;
  point_weights_ = weights;
  calls_ = Labels(name_, sizes);
}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::apply(const Exec& exec, Op op, const Array<const Scalar>& in,
                                    const Array<Scalar>& out, Update update) const {
  const Batch<Scalar> batch = check(op, in, out, update);
  dispatcher_.check_device(call(op), "exec", device_of(exec));
  run(exec, op, batch);
}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::run(const Exec& exec, Op op, const Batch<Scalar>& batch) const {
  if (batch.groups == 0 || batch.items == 0) {
    return;
  }
  if (copies(op)) {
    choice_.engine->copy(exec, op, batch, sizes_.points);
  } else {
    choice_.engine->contract(exec, op, batch);
  }
}

template <class Scalar, class Exec>
Batch<Scalar> BasisImpl<Scalar, Exec>::check(Op op, const Array<const Scalar>& in,
                                             const Array<Scalar>& out, Update update) const {
  check_verb(op);
  const int views = in.layout.rank == 0 ? 1 : 2;
  const int expected = op == Op::weights ? 1 : 2;
  if (views != expected) {
    refuse(call(op), "expected ", expected, " of its Views, got ", views);
  }
  return op == Op::weights ? make_weights_batch(call(op), sizes_.points, point_weights_, out)
                           : make_batch(call(op), op, sizes_, in, out, update);
}

template <class Scalar, class Exec>
KernelInfo BasisImpl<Scalar, Exec>::kernel(Op op, Order order) const {
  check_verb(op);
  return copies(op) ? KernelInfo{"copy", 1} : choice_.engine->describe(op, order);
}

template <class Scalar, class Exec>
Description BasisImpl<Scalar, Exec>::describe(Op op, Order order) const {
  const KernelInfo info = kernel(op, order);
  return {
      choice_.path, info.name,
      text(choice_.reason,
           info.gains_from_listing ? "; it would be faster with its shape in SUMFACT_SHAPES" : "",
           order == Order::items ? "; it would be faster on Views whose last index is adjacent in "
                                   "memory, as in LayoutRight"
                                 : "")};
}

template <class Scalar, class Exec>
const char* BasisImpl<Scalar, Exec>::call(Op op) const {
  if (index_of(op) < 0 || index_of(op) >= num_verbs) {
    refuse(name_, "expected op to name a verb, got ", index_of(op));
  }
  return calls_[op].c_str();
}

template <class Scalar, class Exec>
void BasisImpl<Scalar, Exec>::check_verb(Op op) const {
  if (op < Op::interp || op > Op::weights) {
    refuse(call(op), "expected Points or PaddedPoints, which this verb needs");
  }
}

SUMFACT_INSTANTIATE_CLASS(BasisImpl)

}  // namespace sumfact::detail
