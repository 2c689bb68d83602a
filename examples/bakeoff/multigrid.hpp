// A p-multigrid on one mesh. Each level has half the degree of the one above, down to 1.
//
// It works in float and with only as many points as nodes, which leaves less than half of the
// memory to move. A preconditioner need only be close, and conjugate gradients in double still find
// the solution to all its digits.
#pragma once

#include <memory>
#include <optional>

#include "cg.hpp"

namespace bakeoff {

/// One level, which owns those below it.
class Multigrid {
 public:
  explicit Multigrid(const Problem& problem);

  /// One V-cycle, which approximates the solution `z` for the load `r`. It is linear and symmetric
  /// but for rounding, so it can precondition conjugate gradients.
  void precondition(const Vector& r, const Vector& z) const;

  // nvcc lets only public members hold kernels.

  /// The same from `excess_` to `x_`, which it overwrites.
  void cycle() const;

  /// Chebyshev's iteration. It starts from zero, or else from `x_` plus `move_`. It does not take
  /// its last move into `excess_`.
  void smooth(sumfact::Update update) const;

 private:
  struct Below {
    sumfact::Transfer<float> up;
    std::unique_ptr<const Multigrid> level;
  };

  Discretization<float> rounded_;
  System<float> system_;

  /// A transfer through this neither reads nor writes where the solution is prescribed.
  sumfact::Restriction<> free_;

  VectorOf<float> x_;
  VectorOf<float> move_;  ///< The last change of x.

  /// A x - b. The operator adds each move's share to it, which spares a step the clearing of a
  /// product and the reading of b. A small level waits for little else than such launches.
  VectorOf<float> excess_;

  std::vector<ChebyshevStep> steps_;
  std::optional<Below> below_;
};

}  // namespace bakeoff
