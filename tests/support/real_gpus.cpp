#include "support/gpus.hpp"

namespace sumfact::tests {

std::vector<std::string> gpu_names() { return {""}; }

void use_gpu(const std::string& /*name*/) {}

}  // namespace sumfact::tests
