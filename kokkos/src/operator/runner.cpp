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
  if (kind == EngineKind::unfused || TermTotals<Scalar, Exec>::takes_memory(*term_) ||
      std::any_of(term_->out.begin(), term_->out.end(), sums_in_order)) {
    by_instance_.emplace(make_work(exec));
  } else {
    shared_.emplace(make_work(exec));
  }
}

template <class Scalar, class Exec>
auto TermRunner<Scalar, Exec>::make_work(const Exec& exec) const -> Work {
  Work work{std::nullopt, {exec, *term_}, {exec, *term_}};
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
  DirectTarget<Scalar> direct[most_fields];
  const bool on_a_gpu = !work.unfused && term_->fused(kind_).kernel != OperatorKernel::simd;
  const Constraints constraints = on_a_gpu ? Constraints::in_indices : Constraints::in_signs;
  for (std::size_t k = 0; k < term_->in.size(); ++k) {
    const Subfield<Scalar, Exec>& input = term_->in[k];
    in[k] = input.restriction->access(vectors.x[input.field], ScatterMode::atomic, constraints);
  }
  work.outputs.begin(exec, vectors.y, update, out, constraints);
  work.totals.begin(exec, vectors.direct, direct);
  const Accesses<Scalar> accesses{in, out, {direct, vectors.direct.size()}};
  if (work.unfused) {
    work.unfused->apply(exec, accesses);
  } else if (term_->form.elements > 0) {
    run_fused(exec, *term_, kind_, accesses);
  }
  work.outputs.finish(exec, vectors.y, update);
  work.totals.finish(exec, accesses.direct, update);
}

template <class Scalar, class Exec>
std::string TermRunner<Scalar, Exec>::source() const {
  const Description ran = term_->describe(kind_);
  return text(ran.path, ": ", ran.kernel);
}

SUMFACT_INSTANTIATE_CLASS(TermRunner)

}  // namespace sumfact::detail
