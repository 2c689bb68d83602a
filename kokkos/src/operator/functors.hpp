// A term that lives for one call, and whose unknowns are reached by functors that came with its
// physics.
#pragma once

#include "operator/term.hpp"

namespace sumfact::detail {

/// Throws std::invalid_argument.
template <class Scalar, class Exec>
Term<Scalar, Exec> term_of_functors(const Exec& exec, const BasisPointer<Scalar, Exec>& basis,
                                    Index elements, const Definition<Scalar, Exec>& given);

/// The unfused engine keeps its work space in the basis.
template <class Scalar, class Exec>
void run_functors(const Exec& exec, const Term<Scalar, Exec>& term, EngineKind kind);

}  // namespace sumfact::detail
