// Linked where CMake finds no libCEED.
#include "case.hpp"

namespace bench {

Contender ceed_contender() { return nullptr; }

}  // namespace bench
