// Scatters in both scalar types, which report.py searches for compare-and-swap loops. A scatter
// is the same in any dimension, and one compiles fastest.
#include "operator_sample.hpp"

SUMFACT_SAMPLE(1, double)
SUMFACT_SAMPLE(1, float)

/// For gfx90a this is such a loop, so it shows that the search finds one.
struct LoopControl {
  float* sum;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    Kokkos::atomic_add(&sum[team.team_rank()], 1.0F);
  }
};

void launch_control(float* sum) {
  sumfact::detail::launch_league<64>(Kokkos::DefaultExecutionSpace(), "control", {1, 64},
                                     LoopControl{sum});
}
