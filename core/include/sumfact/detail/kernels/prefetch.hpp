// Hints that bring memory into a GPU's caches before it is read. They change no result.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// Only NVIDIA's GPUs from Hopper on have an instruction that prefetches a whole range of memory.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
inline constexpr bool can_fetch_ranges = true;
#else
inline constexpr bool can_fetch_ranges = false;
#endif

/// Prefetches a range of memory into the second level of cache, if the GPU can.
SUMFACT_INLINE void fetch_range([[maybe_unused]] const void* start, [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // The instruction needs an address and a size that are multiples of this, so the ends are cut.
  constexpr int alignment = 16;
  const auto* const first = static_cast<const char*>(start);
  const int skipped = static_cast<int>(-reinterpret_cast<Index>(first) & (alignment - 1));
  const int whole = (bytes - skipped) & ~(alignment - 1);
  if (whole > 0) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first + skipped), "r"(whole));
  }
#endif
}

}  // namespace sumfact::detail
