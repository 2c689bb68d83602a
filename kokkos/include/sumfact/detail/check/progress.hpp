// A cross-check that says what it is doing, for the sumfact command.
#pragma once

#include <functional>
#include <string>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/report.hpp>

namespace sumfact::detail {

/// Is told each step of a check, in words, as that step begins.
using CheckProgress = std::function<void(const std::string&)>;

template <class Scalar, class Exec>
Report cross_check_with_progress(const Exec& exec, const BasisVerbs<Scalar, Exec>& basis,
                                 const CheckProgress& progress);

}  // namespace sumfact::detail
