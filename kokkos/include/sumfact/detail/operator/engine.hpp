// What runs an operator. An engine holds the user's physics, so the user's file compiles it.
#pragma once

#include <sumfact/detail/operator/basis.hpp>
#include <sumfact/detail/operator/element_data.hpp>

namespace sumfact::detail {

/// The arguments of one apply, which have been checked. `Access` is as in access.hpp.
template <class Physics, class Access>
struct OperatorWork {
  const OperatorBasis<typename Physics::Scalar>& basis;
  int elements;  ///< At least one.
  const Physics& physics;
  const Access& access;
  const ElementData& data;
};

/// One kernel and its launcher. It is empty if the kernel does not serve the basis.
template <class Exec, class Physics, class Access>
struct OperatorEngine {
  void (*launch)(const Exec&, const OperatorWork<Physics, Access>&) = nullptr;
  OperatorKernel kernel = OperatorKernel::team;
  int items = 1;  ///< The elements of a team.

  explicit operator bool() const { return launch != nullptr; }
};

}  // namespace sumfact::detail
