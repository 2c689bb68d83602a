// Answers for the HIP runtime which memory is fine-grained.
#include "restriction/coherence.hpp"

#include "emulator.hpp"

namespace sumfact::detail {

bool loses_additions(bool /*on_gpu*/, const void* data, std::size_t bytes) {
  return bytes > 0 && data == emulator::settings().fine_grained;
}

}  // namespace sumfact::detail
