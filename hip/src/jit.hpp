// Kernels that are compiled when a basis needs them, from the headers that built the others.
#pragma once

#include <future>

#include "runtime.hpp"

namespace sumfact::hip::detail {

/// The kernel of a program: from this process, from the disk cache, or else compiled now. That
/// happens on a thread of its own, so several compile side by side. The result throws Unavailable,
/// also when SUMFACT_JIT is off.
std::shared_future<KernelHandle> obtain_kernel(int device, Program program);

}  // namespace sumfact::hip::detail
