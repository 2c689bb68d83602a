// The library's side of `apply_operator`: a term that lives for one call.
#include <limits>

#include <sumfact/operator.hpp>

#include "operator/runner.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
void apply_definition(const Exec& exec, const std::shared_ptr<const BasisImpl<Scalar, Exec>>& basis,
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
  fields.dispatcher = &basis->dispatcher();
  const Term<Scalar, Exec> term(exec, given, std::move(fields), {});
  const FieldAccess<const Scalar> no_input{};
  const FieldAccess<Scalar> no_output{};
  const Accesses<Scalar> none{&no_input, &no_output};
  if (elements > 0 && term.choose() != EngineKind::unfused) {
    run_fused(exec, term, term.choose(), none);
  } else if (elements > 0) {
    basis->kept_memory().use(
        exec, [] { return KeptMemory<Scalar, Exec>(); },
        [&](KeptMemory<Scalar, Exec>& kept) {
          WorkSpace<Scalar, Exec>(exec, term, &kept).apply(exec, none);
        });
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                      \
  template void apply_definition(const Exec&,                                                  \
                                 const std::shared_ptr<const BasisImpl<Scalar, Exec>>&, Index, \
                                 const Definition<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
