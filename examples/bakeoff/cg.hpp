// Conjugate gradients, which solve a problem and also estimate the spectrum of its operator.
#pragma once

#include <functional>
#include <ostream>

#include "problem.hpp"
#include "spectrum.hpp"

namespace bakeoff {

/// A problem's operator, with Jacobi's preconditioner.
struct System {
  explicit System(const Problem& problem);

  sumfact::Operator<double> a;

  /// Of the diagonal, which is the same for each component. It is zero where the solution is
  /// prescribed, which keeps every search direction at zero there.
  Kokkos::View<double*> inverse;
};

struct CgSettings {
  /// Of the residual, relative to the first. Whatever the preconditioner, the residual is measured
  /// in the norm of the inverse diagonal.
  double tolerance;
  int max_iterations;

  /// Gives z for r, in place of Jacobi's preconditioner.
  std::function<void(const Vector& r, const Vector& z)> precondition{};
  std::ostream* progress = nullptr;
};

struct CgHistory {
  std::vector<CgStep> steps;
  bool converged;
};

/// Starts from u = 0, and turns the load `r` into the residual.
CgHistory conjugate_gradients(const System& system, const Vector& r, const Vector& u,
                              const CgSettings& settings);

}  // namespace bakeoff
