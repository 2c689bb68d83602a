// Conjugate gradients, which solve a problem and also estimate the spectrum of its operator.
#pragma once

#include <functional>
#include <ostream>

#include "problem.hpp"
#include "spectrum.hpp"

namespace bakeoff {

/// A problem's operator, with Jacobi's preconditioner.
template <class Scalar>
struct System {
  /// `given` is the problem's own discretization, or that in float.
  System(const Problem& problem, const Discretization<Scalar>& given);

  sumfact::Operator<Scalar> a;

  /// Of the diagonal, which is the same for each component. It is zero where the solution is
  /// prescribed, which keeps every search direction at zero there.
  Kokkos::View<Scalar*> inverse;
};

template <class Scalar>
struct CgSettings {
  /// Of the residual, relative to the first. Whatever the preconditioner, the residual is measured
  /// in the norm of the inverse diagonal.
  double tolerance;
  int max_iterations;

  /// Gives z for r, in place of Jacobi's preconditioner.
  std::function<void(const VectorOf<Scalar>& r, const VectorOf<Scalar>& z)> precondition{};
  std::ostream* progress = nullptr;
};

struct CgHistory {
  std::vector<CgStep> steps;
  bool converged;
};

/// Starts from u = 0, and turns the load `r` into the residual.
template <class Scalar>
CgHistory conjugate_gradients(const System<Scalar>& system, const VectorOf<Scalar>& r,
                              const VectorOf<Scalar>& u, const CgSettings<Scalar>& settings);

}  // namespace bakeoff
