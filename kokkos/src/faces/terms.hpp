// Makes an operator on faces into terms that engines can run as they run those on cells.
#pragma once

#include "geometry/subdomain.hpp"
#include "operator/term.hpp"

namespace sumfact::detail {

/// Faces on which each subfield has the same tables once it is reoriented are the elements of one
/// term.
template <class Scalar, class Exec>
struct FaceTerm {
  TermFields<Scalar, Exec> fields;
  TermGeometry<Scalar, Exec> geometry;
};

/// There is at least one. Allocates and fences `exec`. Throws std::invalid_argument.
template <class Scalar, class Exec>
std::vector<FaceTerm<Scalar, Exec>> terms_on_faces(
    const Exec& exec, const std::shared_ptr<const SubdomainImpl<Scalar, Exec>>& faces,
    const TermFields<Scalar, Exec>& cells);

}  // namespace sumfact::detail
