// How the portable path launches any of its kernels.
#pragma once

#include <algorithm>

#include <sumfact/detail/spaces.hpp>

#include "portable/team_style.hpp"

namespace sumfact::detail {

/// Kokkos needs the rest of a kernel's 4 KB of arguments.
inline constexpr std::size_t most_functor_bytes = 3840;

// The tests run a GPU's plans on hosts too, with several threads to a team where there are any.
#if defined(SUMFACT_GPU_PLANS_ON_HOSTS)
inline constexpr bool gpu_plans_on_hosts = true;
#else
inline constexpr bool gpu_plans_on_hosts = false;
#endif

template <class Exec>
inline constexpr TeamStyle style_of =
    !is_host<Exec>       ? (is_nvidia<Exec> ? nvidia_style : gpu_style)
    : gpu_plans_on_hosts ? TeamStyle{32, host_style.scratch_bytes, true}
                         : host_style;

template <class Exec>
int team_size([[maybe_unused]] int planned) {
  // Three threads show a missing barrier as well as more would, and wait less for each other.
  if constexpr (is_host<Exec>) {
    return gpu_plans_on_hosts ? std::min(3, Exec().concurrency()) : 1;
  } else {
    return planned;
  }
}

/// A league of teams as they were planned.
template <class Exec, int MostThreads>
auto team_policy(const Exec& exec, int teams, int threads, int scratch_level = 0,
                 int scratch_bytes = 0) {
  return light_policy<Exec, Kokkos::LaunchBounds<MostThreads>>(
      exec, teams, team_size<Exec>(threads), scratch_level, scratch_bytes);
}

}  // namespace sumfact::detail
