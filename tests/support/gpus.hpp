// The GPUs that a test program can pretend to be. Each program links one definition.
#pragma once

#include <string>
#include <vector>

namespace sumfact::tests {

/// One empty name where nothing is emulated.
std::vector<std::string> gpu_names();

/// Decides the GPU of bases that are made from now on.
void use_gpu(const std::string& name);

/// The blocks of the HIP path's verbs are whole waves, which the emulator checks. Those of
/// operators need not be.
void allow_partial_waves(bool allowed);

/// Has an emulated GPU say that each kernel takes this much local memory. A real one knows.
void pretend_to_spill(int bytes);

}  // namespace sumfact::tests
