#include "operator/runner.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
TermRunner<Scalar, Exec>::TermRunner(const Exec& exec,
                                     std::shared_ptr<const Term<Scalar, Exec>> term,
                                     EngineKind kind)
    : term_(std::move(term)),
      kind_(kind),
      engine_(kind == EngineKind::unfused ? make_unfused_engine(exec, *term_)
                                          : make_fused_engine(*term_, kind)),
      outputs_(exec, *term_) {}

template <class Scalar, class Exec>
void TermRunner<Scalar, Exec>::apply(const Exec& exec, const TermVectors<Scalar>& vectors,
                                     Update update) const {
  FieldAccess<const Scalar> in[most_fields];
  FieldAccess<Scalar> out[most_fields];
  for (std::size_t k = 0; k < term_->in.size(); ++k) {
    in[k] = term_->in[k].restriction->access(vectors.x[term_->in[k].field]);
  }
  outputs_.begin(exec, vectors.y, update, out);
  if (term_->form.elements > 0) {
    engine_->run(exec, {in, out});
  }
  outputs_.finish(exec, vectors.y, update);
}

template <class Scalar, class Exec>
std::string TermRunner<Scalar, Exec>::source() const {
  const Description ran = term_->describe(kind_);
  return text(ran.path, ": ", ran.kernel);
}

SUMFACT_INSTANTIATE_CLASS(TermRunner)

}  // namespace sumfact::detail
