#include "operator/runner.hpp"

#include "labels.hpp"
#include "restriction/transfer.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
TermRunner<Scalar, Exec>::TermRunner(const Exec& exec,
                                     std::shared_ptr<const Term<Scalar, Exec>> term,
                                     EngineKind kind)
    : term_(std::move(term)),
      kind_(kind),
      engine_(kind == EngineKind::unfused ? make_unfused_engine(exec, *term_)
                                          : make_fused_engine(*term_, kind)) {
  for (const TermField<Scalar, Exec>& field : term_->out) {
    by_element_.emplace_back();
    if (field.restriction->sums_in_order()) {
      by_element_.back() =
          allocate<Scalar>(exec, "sumfact::by_element",
                           field.restriction->indices.size() * field.quantities.components);
      fence(exec, "sumfact::make_operator");
    }
  }
}

template <class Scalar, class Exec>
void TermRunner<Scalar, Exec>::apply(const Exec& exec, const TermVectors<Scalar>& vectors,
                                     Update update) const {
  const auto transfer = [&](const TermField<Scalar, Exec>& field) {
    return NodeTransfer<Scalar, Exec>(exec, kernel_labels().sum, *field.restriction,
                                      field.quantities.components);
  };
  FieldAccess<const Scalar> in[most_fields];
  FieldAccess<Scalar> out[most_fields];
  for (std::size_t k = 0; k < vectors.x.size(); ++k) {
    in[k] = transfer(term_->in[k]).access(vectors.x[k]);
  }
  for (std::size_t k = 0; k < vectors.y.size(); ++k) {
    const RestrictionImpl<Exec>& restriction = *term_->out[k].restriction;
    const Vector<Scalar> kept{by_element_[k].data(), 1,
                              static_cast<Index>(restriction.indices.size())};
    out[k] = restriction.sums_in_order()
                 ? transfer(term_->out[k]).access(kept, ScatterMode::by_element)
                 : transfer(term_->out[k]).begin_scatter(vectors.y[k], update);
  }
  if (term_->form.elements > 0) {
    engine_->run(exec, {in, out});
  }
  for (std::size_t k = 0; k < vectors.y.size(); ++k) {
    const RestrictionImpl<Exec>& restriction = *term_->out[k].restriction;
    if (restriction.sums_in_order()) {  // The engine has applied the signs.
      transfer(term_->out[k])
          .sum_in_order(NodalArray<const Scalar>::packed(by_element_[k].data(),
                                                         restriction.elements, restriction.nodes),
                        {}, vectors.y[k], update);
    }
  }
}

template <class Scalar, class Exec>
std::string TermRunner<Scalar, Exec>::source() const {
  const Description ran = term_->describe(kind_);
  return text(ran.path, ": ", ran.kernel);
}

SUMFACT_INSTANTIATE_CLASS(TermRunner)

}  // namespace sumfact::detail
