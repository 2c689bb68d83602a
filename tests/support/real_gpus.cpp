#include "support/gpus.hpp"

namespace sumfact::tests {

std::vector<std::string> gpu_names() { return {""}; }

void use_gpu(const std::string& /*name*/) {}

void allow_partial_waves(bool /*allowed*/) {}

void pretend_to_spill(int /*bytes*/) {}

}  // namespace sumfact::tests
