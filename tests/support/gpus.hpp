// The GPUs that a test program can pretend to be. Each program links one definition.
#pragma once

#include <string>
#include <vector>

namespace sumfact::tests {

/// One empty name where nothing is emulated.
std::vector<std::string> gpu_names();

/// Decides the GPU of bases that are made from now on.
void use_gpu(const std::string& name);

}  // namespace sumfact::tests
