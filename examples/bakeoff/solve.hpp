// Solves a bake-off problem.
#pragma once

#include <ostream>

namespace bakeoff {

struct Settings {
  int problem = 3;
  int degree = 3;
  int cells = 12;
  double tolerance = 1e-11;  ///< Of the preconditioned residual, relative to the first.
  int max_iterations = 10000;
};

struct Outcome {
  long long unknowns = 0;
  int iterations = 0;
  bool converged = false;
  double seconds = 0;  ///< Of the iterations.
  double l2_error = 0;
};

/// By conjugate gradients with a Jacobi preconditioner. Kokkos must be initialized.
Outcome solve(const Settings& settings, std::ostream& progress);

}  // namespace bakeoff
