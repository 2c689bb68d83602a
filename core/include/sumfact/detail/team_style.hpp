// What the portable path assumes of an execution space when it plans a team kernel.
#pragma once

#include <sumfact/detail/architecture.hpp>

namespace sumfact::detail {

struct TeamStyle {
  int wave;            ///< Teams are planned as multiples of it. It is 1 on hosts.
  int wave_bytes;      ///< The scratch memory that a wave may take without crowding out others.
  int scratch_bytes;   ///< The level-0 scratch of a team, less what Kokkos keeps for itself.
  int bank_bytes;      ///< As in Architecture.
  bool inline_tables;  ///< Whether tables are best passed in a kernel's arguments.
  int host_threads;    ///< The threads of every team on a host, whatever was planned. 0 on a GPU.

  static constexpr int most_threads = 512;
  static constexpr int gpu_scratch_bytes = 40000;
  static constexpr int host_scratch_bytes = 32000;

  static constexpr TeamStyle of(const Architecture& gpu, int bytes = gpu_scratch_bytes,
                                int threads = 0) {
    return {gpu.wave, gpu.wave_lds, bytes, gpu.bank_bytes, gpu.is_nvidia(), threads};
  }

  constexpr bool gpu() const { return wave > 1; }

  /// The threads to launch a team with.
  constexpr int team_size(int planned) const { return host_threads > 0 ? host_threads : planned; }

  constexpr TeamBudget budget() const {
    // A host's one thread does the work of a team this small, one lane after another.
    constexpr int host_lanes = 4;
    return {gpu() ? wave : host_lanes, wave_bytes, scratch_bytes};
  }
};

inline constexpr TeamStyle host_style{
    1, TeamStyle::host_scratch_bytes, TeamStyle::host_scratch_bytes, 0, false, 1};

/// A GPU's plans within a host's scratch memory, for the tests. Three threads show a missing
/// barrier as well as more would, and wait less for each other.
inline constexpr TeamStyle gpu_like_host_style =
    TeamStyle::of(architecture_of("sm_90"), TeamStyle::host_scratch_bytes, 3);

/// The style of hosts. The library defines this as `host_style`. The tests' emulated build links a
/// definition that returns `gpu_like_host_style` in its place.
TeamStyle style_of_hosts();

}  // namespace sumfact::detail
