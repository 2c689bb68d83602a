// On gfx90a, the MI200 series, an atomic addition of floating-point numbers to fine-grained memory
// does nothing. A scatter must not be given such memory.
#pragma once

#include <cstddef>

namespace sumfact::detail {

/// Whether the atomic additions of a GPU to these bytes would be lost. The library asks the HIP
/// runtime, and the tests' emulator has a definition of its own.
bool loses_additions(bool on_gpu, const void* data, std::size_t bytes);

}  // namespace sumfact::detail
