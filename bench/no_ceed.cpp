// Linked where CMake finds no libCEED.
#include "operators.hpp"

namespace bench {

Contender ceed_contender(const std::string& /*resource*/) { return nullptr; }
std::function<Call(const OperatorCase&)> ceed_operator(const std::string& /*resource*/) {
  return nullptr;
}

}  // namespace bench
