// A cross-check that says what it is doing, for the sumfact command.
#pragma once

#include <functional>
#include <string>

#include <sumfact/report.hpp>
#include <sumfact/vector_basis.hpp>

namespace sumfact::detail {

/// Is told each step of a check, in words, as that step begins.
using CheckProgress = std::function<void(const std::string&)>;

template <class Scalar, class Exec>
Report cross_check_with_progress(const Exec& exec,
                                 const std::shared_ptr<const BasisImpl<Scalar, Exec>>& basis,
                                 const CheckProgress& progress);

template <class Scalar, class Exec>
const std::shared_ptr<const BasisImpl<Scalar, Exec>>& state_of(
    const BasisVerbs<Scalar, Exec>& basis) {
  return SharedState::of(basis);
}

template <class Scalar, class Exec>
const std::shared_ptr<const BasisImpl<Scalar, Exec>>& state_of(
    const VectorBasis<Scalar, Exec>& basis) {
  return SharedState::of(basis);
}

}  // namespace sumfact::detail
