// The library's side of `make_operator`. It lies above all layers, since it gives an operator its
// faces, its checks and its matrices, of which the layer of operators knows nothing.
#include <sumfact/detail/environment.hpp>

#include "check/term_checker.hpp"
#include "faces/terms.hpp"
#include "matrix/term_matrix.hpp"
#include "operator/impl.hpp"
#include "operator/point_arguments.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
OperatorSummand<Scalar, Exec> OperatorSummand<Scalar, Exec>::of(
    const Exec& exec, const std::shared_ptr<const Definition<Scalar, Exec>>& definition,
    TermPiece<Scalar, Exec> piece) {
  auto split_off = SideFields<Scalar, Exec>::split_off(exec, piece, definition->points != nullptr);
  const auto term = std::make_shared<const Term<Scalar, Exec>>(
      exec, *definition, std::move(piece.fields), std::move(piece.geometry));
  check_written_data(definition->call(), *term, *term);
  OperatorSummand made{definition,
                       std::make_shared<const TermRunner<Scalar, Exec>>(exec, term, term->choose()),
                       std::make_shared<TermMatrix<Scalar, Exec>>()};
  if (definition->calls == PhysicsCalls::any && wants_verification(definition->call())) {
    made.verify = std::bind_front(&TermChecker<Scalar, Exec>::verify,
                                  std::make_shared<const TermChecker<Scalar, Exec>>(exec, term));
  }
  if (split_off) {
    made.side = std::make_shared<const SideFields<Scalar, Exec>>(exec, *split_off);
    made.touching = std::make_shared<const OperatorSummand>(of(exec, definition, *split_off));
  }
  return made;
}

template <class Scalar, class Exec>
Operator<Scalar, Exec> define_operator(const Exec& exec, const Definition<Scalar, Exec>& given) {
  const auto definition = std::make_shared<const Definition<Scalar, Exec>>(given);
  std::vector<OperatorSummand<Scalar, Exec>> summands;
  const auto add_term = [&](TermFields<Scalar, Exec> fields, TermGeometry<Scalar, Exec> geometry) {
    summands.push_back(OperatorSummand<Scalar, Exec>::of(exec, definition,
                                                         {std::move(fields), std::move(geometry)}));
  };
  const auto& subdomain = given.subdomain;
  if (subdomain && subdomain->part != MeshPart::cells) {
    for (auto& [fields, geometry] : terms_on_faces(exec, subdomain, check_fields(exec, given))) {
      add_term(std::move(fields), std::move(geometry));
    }
  } else if (subdomain) {
    add_term(check_fields(exec, given),
             {{subdomain->mesh, &subdomain->mesh->cells()}, subdomain->cells});
  } else {
    add_term(check_fields(exec, given),
             {{given.geometry, given.geometry ? &given.geometry->cells() : nullptr}, {}});
  }
  return OperatorImpl<Scalar, Exec>::sum_of(std::move(summands));
}

#define SUMFACT_INSTANTIATE(Scalar, Exec) \
  template Operator<Scalar, Exec> define_operator(const Exec&, const Definition<Scalar, Exec>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

#define SUMFACT_INSTANTIATE(Scalar, Exec) template struct OperatorSummand<Scalar, Exec>;
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
