// Linked where CMake finds no libCEED.
#include "tensor_cases.hpp"

namespace bench {

Contender ceed_contender() { return nullptr; }

}  // namespace bench
