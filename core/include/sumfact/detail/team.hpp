// For kernels that are written once for a Kokkos team and a HIP block. Their `Team` gives
// `team_rank`, `team_size` and `team_barrier`, and may have any size.
#pragma once

#include <sumfact/detail/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// What such a kernel is planned for.
struct TeamBudget {
  int wave;        ///< Teams are whole waves.
  int wave_bytes;  ///< Of shared memory, for each of them.
  int team_bytes;  ///< At most.

  SUMFACT_INLINE constexpr int bytes(int threads) const {
    return smaller(team_bytes, divide_up(threads, wave) * wave_bytes);
  }
};

/// Which of a launch's teams this is.
struct TeamPlace {
  int index;
  int count;
};

/// Kokkos wraps a GPU kernel in a loop over teams, which runs once. The compiler would move all
/// that depends on the rank alone before that loop, where it holds registers throughout.
template <int Limit>
SUMFACT_INLINE int unhoisted(int rank) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(rank));
  __builtin_assume(rank >= 0 && rank < Limit);
#elif defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(rank));
  __builtin_assume(rank >= 0 && rank < Limit);
#endif
  return rank;
}

/// An index always goes to the same thread, which orders that thread's updates of memory.
template <class Team, class Visit>
SUMFACT_INLINE void share_out(const Team& team, int count, const Visit& visit) {
  SUMFACT_UNROLL_BY(1)
  for (int index = team.team_rank(); index < count; index += team.team_size()) {
    visit(index);
  }
}

template <class Scalar>
SUMFACT_INLINE void put(Scalar& target, Scalar value, Update update) {
  target = update == Update::add ? target + value : value;
}

}  // namespace sumfact::detail
