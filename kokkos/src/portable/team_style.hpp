#pragma once

#include <sumfact/detail/team.hpp>

namespace sumfact::detail {

/// What suits an execution space.
struct TeamStyle {
  int wave;           ///< Teams are multiples of it. 1 on hosts.
  int scratch_bytes;  ///< Of level 0, less what Kokkos keeps for itself.
  bool inline_tables;

  static constexpr int most_threads = 512;

  constexpr bool gpu() const { return wave > 1; }

  /// A host's one thread stands in for a small team. A GPU keeps room for a dozen waves or more.
  constexpr TeamBudget budget() const {
    return gpu() ? TeamBudget{wave, wave == 32 ? 12 * 1024 : 5 * 1024, scratch_bytes}
                 : TeamBudget{4, scratch_bytes, scratch_bytes};
  }
};

inline constexpr TeamStyle host_style{1, 32000, false};
inline constexpr TeamStyle nvidia_style{32, 40000, true};
inline constexpr TeamStyle gpu_style{64, 40000, false};

}  // namespace sumfact::detail
