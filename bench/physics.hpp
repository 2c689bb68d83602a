// sumfact's operators for the cases of operators.cpp. They are compiled as a user's would be: by
// themselves, optimized, and for this processor.
#pragma once

#include "bakeoff/problem.hpp"
#include "operators.hpp"

namespace bench {

Call sumfact_operator(const OperatorCase& c, const OperatorEntrant& entrant);

sumfact::Operator<double> make_neo_hookean(const sumfact::TensorBasis<double>& basis,
                                           const sumfact::Restriction<>& restriction,
                                           const bakeoff::Factors& data);

/// BP3, for degrees 9 to 15.
sumfact::Operator<double> make_high_poisson(const sumfact::TensorBasis<double>& basis,
                                            const sumfact::Restriction<>& restriction,
                                            const bakeoff::Factors& data);

}  // namespace bench
