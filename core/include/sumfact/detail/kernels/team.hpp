// What kernels ask of the threads that cooperate on them. A Kokkos team, a HIP block and the tests'
// emulator all provide it, so a kernel that is written against `TeamLike` runs on each.
#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// Threads that share scratch memory and can wait for each other. The names are those of Kokkos's
/// team handles.
// clang-format off
template <class T>
concept TeamLike = requires(const T& team) {
  int{team.team_rank()};  // This thread's number, from 0.
  int{team.team_size()};  // The number of threads.
  team.team_barrier();    // Waits for all of them, and makes their writes visible.
};
// clang-format on

/// The hardware limits that a team kernel is planned for.
struct TeamBudget {
  int wave;        ///< The threads that run in lockstep. A team is a whole number of waves.
  int wave_bytes;  ///< The shared memory that a wave may take without crowding out other teams.
  int team_bytes;  ///< The most shared memory that one team can have.

  /// The shared memory that a team of this many threads should stay within.
  SUMFACT_INLINE constexpr int bytes(int threads) const {
    return smaller(team_bytes, divide_up(threads, wave) * wave_bytes);
  }
};

/// What Kokkos keeps for itself of the shared memory of a team with this many threads.
SUMFACT_INLINE constexpr int kokkos_scratch_bytes(int threads) { return 8 * threads + 64; }

/// A team's number among the teams of its launch, and how many there are.
struct League {
  int rank;
  int size;
};

/// Returns `rank`, which is below `Limit`, but hides its origin from the optimizer.
///
/// Kokkos wraps a GPU kernel in a loop over teams, which runs once. The compiler would hoist all
/// that depends on the rank alone out of that loop, where it would hold registers throughout.
template <int Limit>
SUMFACT_INLINE int opaque_rank(int rank) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(rank));
  __builtin_assume(rank >= 0 && rank < Limit);
#elif defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(rank));
  __builtin_assume(rank >= 0 && rank < Limit);
#endif
  return rank;
}

/// Makes AMD's compiler compute these values before whatever follows. It may otherwise move their
/// arithmetic past a barrier that their loads cannot pass, and hold every load in a register.
template <int Count, class Scalar>
SUMFACT_INLINE void finish_here([[maybe_unused]] Scalar* values) {
#if defined(__HIP_DEVICE_COMPILE__)
  SUMFACT_UNROLL
  for (int k = 0; k < Count; ++k) {
    asm volatile("" : "+v"(values[k]));
  }
#endif
}

/// Spreads the indices below `count` over a team. An index goes to the same thread in every call,
/// so two loops that update the same memory by index need no barrier between them.
template <TeamLike Team, class Visit>
SUMFACT_INLINE void team_for(const Team& team, int count, const Visit& visit) {
  SUMFACT_UNROLL_BY(1)
  for (int index = team.team_rank(); index < count; index += team.team_size()) {
    visit(index);
  }
}

/// Overwrites `target` or adds to it. Overwriting ignores what it held, even a NaN.
template <class Scalar>
SUMFACT_INLINE void put(Scalar& target, Scalar value, Update update) {
  target = update == Update::add ? target + value : value;
}

}  // namespace sumfact::detail
