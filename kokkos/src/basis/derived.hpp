// Bases that the library makes for itself, from the tables of a user's.
#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/tensor_basis.hpp>

#include "basis/impl.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
using BasisPointer = std::shared_ptr<const BasisImpl<Scalar, Exec>>;

// These two throw as the public constructors do.

template <class Scalar, class Exec>
BasisPointer<Scalar, Exec> make_basis(const Exec& exec, const std::vector<Basis1D>& axes,
                                      Options options) {
  return SharedState::of<BasisVerbs<Scalar, Exec>>(TensorBasis<Scalar, Exec>(exec, axes, options));
}

template <class Scalar, class Exec>
BasisPointer<Scalar, Exec> make_basis(const Exec& exec, const DenseData& tables, Options options) {
  return SharedState::of<BasisVerbs<Scalar, Exec>>(DenseBasis<Scalar, Exec>(
      exec, tables.dim, tables.interp, tables.grad, tables.weights, options));
}

/// The same, on the path of `origin`.
template <class Scalar, class Exec, class Tables>
BasisPointer<Scalar, Exec> derive_basis(const Exec& exec, const Dispatcher& origin,
                                        const Tables& tables) {
  return make_basis<Scalar>(exec, tables, origin.derived_options());
}

/// The twin of a portable tensor basis on the HIP path. Making it may compile kernels, so that
/// waits until one of its verbs is needed.
template <class Scalar, class Exec>
class DeferredBasis {
 public:
  explicit DeferredBasis(Options options) : options_(options) {}

  const BasisImpl<Scalar, Exec>& like(const Exec& exec,
                                      const BasisImpl<Scalar, Exec>& portable) const {
    return *made_.get([&] { return portable.remake(exec, options_); });
  }

 private:
  Options options_;
  Lazy<BasisPointer<Scalar, Exec>> made_;
};

}  // namespace sumfact::detail
