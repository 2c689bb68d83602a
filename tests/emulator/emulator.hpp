// A GPU for tests. The threads of a block are fibers, each of which runs from one barrier to the
// next, in shuffled order.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "runtime/runtime.hpp"

namespace sumfact::emulator {

/// A kernel did what a GPU does not allow.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Settings {
  std::string architecture = "gfx942";
  std::string device_name = "emulator";
  bool whole_waves = true;      ///< The HIP path promises them. A Kokkos team need not.
  std::string source_suffix{};  ///< Added to what is compiled at run time, so as to break it.
  const void* fine_grained = nullptr;  ///< An array to which an MI250X would lose additions.
  int spilled_bytes = 0;               ///< What it says of every kernel.
};

Settings& settings();

/// How often the run-time compiler has been called.
int compilations();

/// Runs `thread` once for each thread of the grid. Throws Fault.
void run_grid(hip::detail::Grid grid, const std::function<void()>& thread);

}  // namespace sumfact::emulator
