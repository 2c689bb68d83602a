// A basis of any scalar type on any path and space, behind an interface without Kokkos.
#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/path.hpp>

#include "support/storage.hpp"

namespace sumfact::tests {

/// One way to run a basis.
struct Route {
  std::string name;
  int space;
  Options options;
  std::string gpu;  ///< See gpus.hpp.

  /// The ranges that the manual states.
  bool serves(const std::vector<Basis1D>& axes, bool single) const;
};

inline std::ostream& operator<<(std::ostream& out, const Route& route) { return out << route.name; }

/// Every space, path, emulated GPU and mapping that this program has.
std::vector<Route> all_routes();

/// Whether the route's mapping exists on this GPU at all.
bool has_hardware(const Route& route);

class Subject {
 public:
  static std::unique_ptr<Subject> make(const Route& route, const std::vector<Basis1D>& axes,
                                       bool single = false);
  virtual ~Subject() = default;

  /// With one component, the Views drop that index. `weights` ignores `in`.
  virtual Description apply(Op op, const Storage& in, Storage& out, Update update) const = 0;

  virtual Extents input_of(Op op, int elements, int components) const = 0;
  virtual Extents output_of(Op op, int elements, int components) const = 0;

  /// Overwrites a new LayoutRight output.
  Storage apply(Op op, const Storage& in) const {
    Storage out(output_of(op, in.extents[0], in.extents[1]), layout_right);
    apply(op, in, out, Update::overwrite);
    return out;
  }
};

}  // namespace sumfact::tests
