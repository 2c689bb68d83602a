#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/path.hpp>

namespace sumfact::tests {

/// One way to run a basis.
struct Route {
  std::string name;
  std::string space;
  Options options;
  std::string gpu;  ///< See gpus.hpp.

  /// Whether the route takes the case with this number, among those whose kernels are compiled at
  /// run time. That is slow on the emulator, so its two GPUs with waves of 32 take turns, unless
  /// SUMFACT_TEST_LARGE is set.
  bool takes_turn(std::size_t number) const;

  /// Whether it runs on an emulated GPU other than the first. See labels.hpp.
  bool is_on_another_gpu() const;

  /// Whether it forces a mapping of the HIP path, whose kernels are all compiled at run time.
  bool forces_a_hip_mapping() const;

  /// The ranges that the manual states.
  bool serves(const std::vector<Basis1D>& axes, bool single) const;
};

inline std::ostream& operator<<(std::ostream& out, const Route& route) { return out << route.name; }

/// Of the HIP path.
enum class Mappings { each, automatic };

/// Every space, path and emulated GPU that this program has.
std::vector<Route> all_routes(Mappings mappings = Mappings::each);

/// Whether the route's mapping exists on this GPU at all.
bool has_hardware(const Route& route);

/// For a route on the default host space.
std::string host_space_name();

}  // namespace sumfact::tests
