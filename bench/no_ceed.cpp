// Linked where CMake finds no libCEED.
#include "case.hpp"

namespace bench {

Contender ceed_contender(const std::string& /*resource*/) { return nullptr; }

}  // namespace bench
