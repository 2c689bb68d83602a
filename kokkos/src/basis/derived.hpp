// Bases that the library makes for itself, from the tables of a user's.
#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/tensor_basis.hpp>

#include "basis/impl.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
using BasisPointer = std::shared_ptr<const BasisImpl<Scalar, Exec>>;

// Both follow the path of `origin`, and throw as the public constructors do.

template <class Scalar, class Exec>
BasisPointer<Scalar, Exec> derive_basis(const Exec& exec, const Dispatcher& origin,
                                        const std::vector<Basis1D>& axes) {
  return SharedState::of<BasisVerbs<Scalar, Exec>>(
      TensorBasis<Scalar, Exec>(exec, axes, origin.derived_options()));
}

template <class Scalar, class Exec>
BasisPointer<Scalar, Exec> derive_basis(const Exec& exec, const Dispatcher& origin,
                                        const DenseData& tables) {
  return SharedState::of<BasisVerbs<Scalar, Exec>>(DenseBasis<Scalar, Exec>(
      exec, tables.dim, tables.interp, tables.grad, tables.weights, origin.derived_options()));
}

}  // namespace sumfact::detail
