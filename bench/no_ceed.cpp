// Linked where CMake finds no libCEED.
#include "bakeoff.hpp"

namespace bench {

Contender ceed_contender(const std::string& /*resource*/) { return nullptr; }
OperatorContender ceed_operator(const std::string& /*resource*/) { return nullptr; }

}  // namespace bench
