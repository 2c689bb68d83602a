// The emulator as a Kokkos team, and as the execution space of a GPU that launches such teams.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <sumfact/detail/spaces.hpp>

#include "emulator/emulator.hpp"
#include "emulator/vendor.hpp"

namespace sumfact::emulator {

/// Stands in for a Kokkos team within `run_grid`.
struct Team {
  /// Hands out the block's shared memory, if the launch has asked for enough.
  struct Scratch {
    std::size_t bytes;

    void* get_shmem(std::size_t wanted) const {
      return wanted <= bytes ? shared_array(static_cast<int>(bytes)) : nullptr;
    }
  };

  int size;
  std::size_t scratch_bytes = 0;

  static int league_rank() { return static_cast<int>(block_index().x); }
  static int team_rank() { return static_cast<int>(thread_index().x); }
  int team_size() const { return size; }
  static void team_barrier() { barrier(__FILE__, __LINE__); }
  Scratch team_scratch(int level) const { return {level == 0 ? scratch_bytes : 0}; }
};

/// The rows of the hardware table that differ in how they plan operators.
enum class Family { sm_90, gfx942, gfx950, gfx1100 };

/// An execution space that the library takes for such a GPU.
template <Family family>
struct Gpu {
  using memory_space = Gpu;
};

/// The library's launchers find this in place of the function that calls Kokkos::parallel_for.
template <int MaxThreads, int MinTeams, Family family, class Kernel>
void launch_league(const Gpu<family>& /*exec*/, const std::string& /*label*/,
                   const detail::LeagueSizes& sizes, const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= detail::GpuOf<Gpu<family>>::architecture.argument_bytes);
  if (sizes.threads > MaxThreads) {
    throw Fault("a team has more threads than its launch bounds allow");
  }
  const Team team{sizes.threads, sizes.scratch_bytes};
  run_grid({sizes.teams, 1, sizes.threads}, [&] { kernel(team); });
}

}  // namespace sumfact::emulator

template <sumfact::emulator::Family family>
struct sumfact::detail::GpuOf<sumfact::emulator::Gpu<family>> {
  static constexpr std::string_view names[] = {"sm_90", "gfx942", "gfx950", "gfx1100"};
  static constexpr Architecture architecture = architecture_of(names[index_of(family)]);
};
