// The operators of the bake-off problems, alone.
#pragma once

#include "bakeoff/problem.hpp"
#include "case.hpp"

namespace bench {

/// Makes the call y = A x that is timed.
using OperatorContender = std::function<Call(const bakeoff::Problem&, const bakeoff::Vector& x,
                                             const bakeoff::Vector& y)>;

/// Empty if libCEED was not found.
OperatorContender ceed_operator(const std::string& resource);

void add_bakeoff();

}  // namespace bench
