#pragma once

#include "lazy.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class TermDiagonal;
template <class Scalar, class Exec>
class TermAssembly;

/// What a term keeps from one diagonal or assembly to the next.
template <class Scalar, class Exec>
struct TermMatrix {
  Lazy<TermDiagonal<Scalar, Exec>> diagonal;
  Lazy<TermAssembly<Scalar, Exec>> assembly;
};

}  // namespace sumfact::detail
