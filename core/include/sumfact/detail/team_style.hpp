// What the portable path assumes of an execution space when it plans a team kernel.
#pragma once

#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

struct TeamStyle {
  int wave;            ///< Teams are planned as multiples of it. It is 1 on hosts.
  int scratch_bytes;   ///< The level-0 scratch of a team, less what Kokkos keeps for itself.
  bool inline_tables;  ///< Whether tables are best passed in a kernel's arguments.
  int host_threads;    ///< The threads of every team on a host, whatever was planned. 0 on a GPU.

  static constexpr int most_threads = 512;

  constexpr bool gpu() const { return wave > 1; }

  /// The threads to launch a team with.
  constexpr int team_size(int planned) const { return host_threads > 0 ? host_threads : planned; }

  constexpr TeamBudget budget() const {
    // These leave a dozen waves or more resident on an NVIDIA SM and on an AMD compute unit.
    constexpr int nvidia_wave_bytes = 12 * 1024;
    constexpr int amd_wave_bytes = 5 * 1024;
    // A host's one thread does the work of a team this small, one lane after another.
    constexpr int host_lanes = 4;
    return gpu() ? TeamBudget{wave, wave == 32 ? nvidia_wave_bytes : amd_wave_bytes, scratch_bytes}
                 : TeamBudget{host_lanes, scratch_bytes, scratch_bytes};
  }
};

inline constexpr TeamStyle host_style{1, 32000, false, 1};
inline constexpr TeamStyle nvidia_style{32, 40000, true, 0};
inline constexpr TeamStyle gpu_style{64, 40000, false, 0};

/// A GPU's plans within a host's scratch memory, for the tests. Three threads show a missing
/// barrier as well as more would, and wait less for each other.
inline constexpr TeamStyle gpu_like_host_style{32, host_style.scratch_bytes, true, 3};

/// The style of hosts. The library defines this as `host_style`. The tests' emulated build links a
/// definition that returns `gpu_like_host_style` in its place.
TeamStyle style_of_hosts();

}  // namespace sumfact::detail
