// What the command `solve` and its solver say to each other.
#pragma once

#include <string>

#include <sumfact/petsc.hpp>

namespace examples {

struct Outcome {
  std::int64_t unknowns;
  double volume;
  double l2_error;
  sumfact::petsc::Convergence end;
  double setup_seconds;  ///< Of the space, the operator and the multigrid.
  double solve_seconds;
};

/// Writes the solution to `output`, unless that is empty or the solve has failed.
Outcome solve_elasticity(const sumfact::petsc::Mesh& mesh, int degree, const std::string& output);

/// Has a solver print each of its iterations.
void show_progress(KSP ksp);

}  // namespace examples
