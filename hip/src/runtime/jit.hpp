// Kernels that are compiled when a basis needs them, from the headers that built the others.
#pragma once

#include <vector>

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The same kernels in the same order, as the programs that compile soonest. NVRTC runs side by
/// side with itself. hiprtc does not, and spends half a second on any program, so it gets a single
/// one.
std::vector<Program> group_programs(std::vector<Program> programs);

/// The kernels of the programs, in order: from this process, from the disk cache, or else compiled
/// now. Throws Unavailable, also when SUMFACT_JIT is off.
std::vector<KernelHandle> obtain_kernels(int device, std::vector<Program> programs);

}  // namespace sumfact::hip::detail
