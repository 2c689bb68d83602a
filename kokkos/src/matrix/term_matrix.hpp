#pragma once

#include "lazy.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class TermDiagonal;
template <class Scalar, class Exec>
class TermAssembly;
template <class Scalar, class Exec>
class DependentDiagonal;

/// What a term keeps from one diagonal or assembly to the next.
template <class Scalar, class Exec>
struct TermMatrix {
  Lazy<TermDiagonal<Scalar, Exec>> diagonal;
  Lazy<TermAssembly<Scalar, Exec>> assembly;
  Lazy<DependentDiagonal<Scalar, Exec>> with_dependents;  ///< For a term on side vectors.
};

}  // namespace sumfact::detail
