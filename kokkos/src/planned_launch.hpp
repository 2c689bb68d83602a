// How the portable path launches its team kernels on an execution space.
#pragma once

#include <algorithm>

#include <sumfact/detail/spaces.hpp>
#include <sumfact/detail/team_style.hpp>

namespace sumfact::detail {

/// The one space whose team kernels the shape list specializes. The library only gives it a list if
/// it is a GPU, since hosts get their speed from SIMD packs.
using ListedSpace = Kokkos::DefaultExecutionSpace;

/// The style that a space's listed kernels are compiled for. Only the tests list any on a host.
template <class Exec>
inline constexpr TeamStyle listed_style = is_host<Exec> ? gpu_like_host_style
                                                        : TeamStyle::of(GpuOf<Exec>::architecture);

template <class Exec>
TeamStyle style_of() {
  if constexpr (is_host<Exec>) {
    TeamStyle style = style_of_hosts();
    style.host_threads = std::min(style.host_threads, static_cast<int>(Exec().concurrency()));
    return style;
  } else {
    return listed_style<Exec>;
  }
}

/// Launches teams as they were planned, with as many threads as the space gives them.
template <int MaxThreads, int MinTeams = 0, class Exec, class Kernel>
void launch_planned(const Exec& exec, const std::string& label, LeagueSizes sizes,
                    const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= max_functor_bytes);
  sizes.threads = style_of<Exec>().team_size(sizes.threads);
  launch_league<MaxThreads, MinTeams>(exec, label, sizes, kernel);
}

}  // namespace sumfact::detail
