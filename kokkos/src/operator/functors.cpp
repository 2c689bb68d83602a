// This is also the library's side of `apply_operator`.
#include "operator/functors.hpp"

#include <limits>

#include <sumfact/operator.hpp>

#include "operator/runner.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
Term<Scalar, Exec> term_of_functors(const Exec& exec, const BasisPointer<Scalar, Exec>& basis,
                                    Index elements, const Definition<Scalar, Exec>& given) {
  const Signature& signature = given.signature;
  if (signature.dim != basis->sizes().dim) {
    refuse(given.call(), "expected a basis of dimension ", signature.dim, ", like In and Out, got ",
           basis->sizes().dim);
  }
  if (elements < 0 || elements > std::numeric_limits<int>::max()) {
    refuse(given.call(), "expected from 0 to 2^31 - 1 elements, got ", elements);
  }
  basis->dispatcher().check_device(given.call(), "exec", device_of(exec));
  // The functors reach the unknowns, so this only counts the elements.
  const auto counted = std::make_shared<RestrictionImpl<Exec>>();
  counted->elements = static_cast<int>(elements);
  TermFields<Scalar, Exec> fields;
  fields.in.push_back({0, basis, counted, signature.in.fields[0]});
  fields.out.push_back({0, basis, counted, signature.out.fields[0]});
  fields.elements = counted->elements;
  fields.dispatcher = &basis->dispatcher();
  return {exec, given, std::move(fields), {}};
}

template <class Scalar, class Exec>
void run_functors(const Exec& exec, const Term<Scalar, Exec>& term, EngineKind kind) {
  const FieldAccess<const Scalar> no_input{};
  const FieldAccess<Scalar> no_output{};
  const Accesses<Scalar> none{&no_input, &no_output};
  if (term.elements > 0 && kind != EngineKind::unfused) {
    run_fused(exec, term, kind, none);
  } else if (term.elements > 0) {
    term.in[0].basis->kept_memory().use(
        exec, [] { return KeptMemory<Scalar, Exec>(); },
        [&](KeptMemory<Scalar, Exec>& kept) {
          WorkSpace<Scalar, Exec>(exec, term, &kept).apply(exec, none);
        });
  }
}

template <class Scalar, class Exec>
void apply_definition(const Exec& exec, const BasisPointer<Scalar, Exec>& basis, Index elements,
                      const Definition<Scalar, Exec>& given) {
  const Term<Scalar, Exec> term = term_of_functors(exec, basis, elements, given);
  run_functors(exec, term, term.choose());
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                      \
  template Term<Scalar, Exec> term_of_functors(const Exec&, const BasisPointer<Scalar, Exec>&, \
                                               Index, const Definition<Scalar, Exec>&);        \
  template void run_functors(const Exec&, const Term<Scalar, Exec>&, EngineKind);              \
  template void apply_definition(const Exec&, const BasisPointer<Scalar, Exec>&, Index,        \
                                 const Definition<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
