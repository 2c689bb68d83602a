// A tensor basis at points, of any scalar type on any route, behind an interface without Kokkos.
#pragma once

#include <memory>
#include <vector>

#include "support/route.hpp"
#include "support/storage.hpp"

namespace sumfact::tests {

/// The arrays of one call. Padded ones are (elem, comp, dir, slot), ragged ones (point, comp, dir,
/// 0).
struct PointCall {
  std::vector<int> counts;
  bool padded;
  Storage x;
  Storage u;
  Storage values;
  Storage gradients;
};

class PointSubject {
 public:
  static std::unique_ptr<PointSubject> make(const Route& route, const std::vector<Basis1D>& axes,
                                            bool single = false);
  virtual ~PointSubject() = default;

  /// With one component, the Views drop that index. `weights` writes `values`.
  virtual Description apply(Op op, PointCall& call, Update update) const = 0;
};

}  // namespace sumfact::tests
