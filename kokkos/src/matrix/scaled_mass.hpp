// The one operator of which an InverseMass is made: y = C' S C x, for a tensor basis C and a
// diagonal S. The library compiles its fused kernels. They take each component of an element for an
// element of its own, so that they serve any number of components.
#pragma once

#include <functional>

#include "operator/term.hpp"

namespace sumfact::detail {

/// S at point q of element e is `factor * of_element[e] * of_point[e * pitch + q]`.
template <class Scalar, class Exec>
struct ScaledMass {
  BasisPointer<Scalar, Exec> basis;
  const Scalar* of_element;
  const Scalar* of_point;
  Index pitch;
  Scalar factor = 1;

  /// Calls `use` with a term for these vectors, which `run_functors` can run.
  void with_term(const Exec& exec, int elements, int components, const FieldAccess<const Scalar>& x,
                 const FieldAccess<Scalar>& y,
                 const std::function<void(const Term<Scalar, Exec>&)>& use) const;
};

}  // namespace sumfact::detail
