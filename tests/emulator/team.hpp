#pragma once

#include "emulator/emulator.hpp"
#include "emulator/vendor.hpp"

namespace sumfact::emulator {

/// Stands in for a Kokkos team within `run_grid`.
struct Team {
  int size;

  static int team_rank() { return static_cast<int>(thread_index().x); }
  int team_size() const { return size; }
  static void team_barrier() { barrier(__FILE__, __LINE__); }
};

}  // namespace sumfact::emulator
