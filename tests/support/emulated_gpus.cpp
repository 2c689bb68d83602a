#include "emulator/emulator.hpp"
#include "support/gpus.hpp"

namespace sumfact::tests {

std::vector<std::string> gpu_names() { return {"gfx942", "gfx1100", "sm_90"}; }

void use_gpu(const std::string& name) {
  emulator::settings().architecture = name.empty() ? gpu_names().front() : name;
}

void allow_partial_waves(bool allowed) { emulator::settings().whole_waves = !allowed; }

void pretend_to_spill(int bytes) { emulator::settings().spilled_bytes = bytes; }

}  // namespace sumfact::tests
