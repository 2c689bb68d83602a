#include "operator/runner.hpp"

#include <algorithm>

namespace sumfact::detail {

template <class Scalar, class Exec>
TermRunner<Scalar, Exec>::TermRunner(const Exec& exec,
                                     std::shared_ptr<const Term<Scalar, Exec>> term,
                                     EngineKind kind)
    : term_(std::move(term)), kind_(kind) {
  const auto sums_in_order = [](const Subfield<Scalar, Exec>& output) {
    return output.restriction->sums_in_order();
  };
  if (kind == EngineKind::unfused ||
      std::any_of(term_->out.begin(), term_->out.end(), sums_in_order)) {
    by_instance_.emplace(make_work(exec));
  } else {
    shared_.emplace(make_work(exec));
  }
}

template <class Scalar, class Exec>
auto TermRunner<Scalar, Exec>::make_work(const Exec& exec) const -> Work {
  Work work{std::nullopt, TermOutputs<Scalar, Exec>(exec, *term_)};
  if (kind_ == EngineKind::unfused) {
    work.unfused.emplace(exec, *term_, nullptr);
  }
  return work;
}

template <class Scalar, class Exec>
void TermRunner<Scalar, Exec>::apply(const Exec& exec, const TermVectors<Scalar>& vectors,
                                     Update update) const {
  if (shared_) {
    run(exec, *shared_, vectors, update);
  } else if (by_instance_) {
    by_instance_->use(
        exec, [&] { return make_work(exec); },
        [&](const Work& work) { run(exec, work, vectors, update); });
  }
}

template <class Scalar, class Exec>
void TermRunner<Scalar, Exec>::run(const Exec& exec, const Work& work,
                                   const TermVectors<Scalar>& vectors, Update update) const {
  FieldAccess<const Scalar> in[most_fields];
  FieldAccess<Scalar> out[most_fields];
  for (std::size_t k = 0; k < term_->in.size(); ++k) {
    in[k] = term_->in[k].restriction->access(vectors.x[term_->in[k].field]);
  }
  work.outputs.begin(exec, vectors.y, update, out);
  if (work.unfused) {
    work.unfused->apply(exec, {in, out});
  } else if (term_->form.elements > 0) {
    if (term_->fused(kind_).kernel != OperatorKernel::simd) {
      for (std::size_t k = 0; k < term_->in.size(); ++k) {
        term_->in[k].restriction->use_marks(in[k]);
      }
      for (std::size_t k = 0; k < term_->out.size(); ++k) {
        term_->out[k].restriction->use_marks(out[k]);
      }
    }
    run_fused(exec, *term_, kind_, Accesses<Scalar>{in, out});
  }
  work.outputs.finish(exec, vectors.y, update);
}

template <class Scalar, class Exec>
std::string TermRunner<Scalar, Exec>::source() const {
  const Description ran = term_->describe(kind_);
  return text(ran.path, ": ", ran.kernel);
}

SUMFACT_INSTANTIATE_CLASS(TermRunner)

}  // namespace sumfact::detail
