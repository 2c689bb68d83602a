#include <sumfact/path.hpp>

#include "commands.hpp"
#include "timing.hpp"

namespace sumfact::command {

Json tune(const Job& /*job*/) {
  throw Unavailable(
      "only the HIP path has launch shapes to tune, and this build has none: it needs a Kokkos "
      "with HIP or CUDA, and SUMFACT_HIP=ON in CMake");
}

Json describe_hip_path() {
  return {{"device", on_gpu ? "a GPU" : "the host"},
          {"architecture", nullptr},
          {"cache", nullptr},
          {"tuning", nullptr}};
}

}  // namespace sumfact::command
