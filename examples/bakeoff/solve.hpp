// Solves a bake-off problem.
#pragma once

#include <ostream>

namespace bakeoff {

enum class Preconditioner { jacobi, multigrid };

struct Settings {
  int problem = 3;
  int degree = 3;
  int cells = 12;
  double tolerance = 1e-11;  ///< See CgSettings.
  int max_iterations = 10000;
  Preconditioner preconditioner = Preconditioner::jacobi;
};

struct Outcome {
  long long unknowns = 0;
  int iterations = 0;
  bool converged = false;
  double setup_seconds = 0;  ///< Of the operator and its preconditioner.
  double seconds = 0;        ///< Of the iterations.
  double l2_error = 0;
};

/// By conjugate gradients. Kokkos must be initialized.
Outcome solve(const Settings& settings, std::ostream& progress);

}  // namespace bakeoff
