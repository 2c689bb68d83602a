// sumfact's operators for the cases of operators.cpp. They are compiled as a user's would be: by
// themselves, optimized, and for this processor.
#pragma once

#include "operators.hpp"

namespace bench {

Call sumfact_operator(const OperatorCase& c, const OperatorEntrant& entrant);

}  // namespace bench
