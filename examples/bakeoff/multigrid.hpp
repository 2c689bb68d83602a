// A p-multigrid on one mesh. Each level has half the degree of the one above, down to 1.
#pragma once

#include <memory>
#include <optional>

#include "cg.hpp"

namespace bakeoff {

/// One level, which owns those below it.
class Multigrid {
 public:
  Multigrid(const Problem& problem, const System& system);

  /// `free` is the problem's restriction, constrained where the solution is prescribed.
  Multigrid(const Problem& problem, const System& system, const sumfact::Restriction<>& free);

  /// One V-cycle, which approximates the solution `x` for the load `b`. It is linear and symmetric,
  /// so it can precondition conjugate gradients.
  void cycle(const Vector& b, const Vector& x) const;

  /// Chebyshev's iteration. It starts from `x` if that is to be added to, and else from zero. nvcc
  /// lets only a public member hold a kernel.
  void smooth(const Vector& b, const Vector& x, sumfact::Update update) const;

 private:
  struct Below {
    sumfact::Transfer<double> up;
    Vector b;
    Vector x;
    std::unique_ptr<const Multigrid> level;
  };

  System system_;
  std::vector<ChebyshevStep> steps_;
  Vector product_;
  Vector direction_;
  std::optional<Below> below_;
};

}  // namespace bakeoff
