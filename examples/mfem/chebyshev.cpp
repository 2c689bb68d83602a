#include "chebyshev.hpp"

#include "../bakeoff/spectrum.hpp"

namespace {

/// The largest eigenvalue of the preconditioned system, from a few steps of conjugate gradients.
/// As many steps of the power method can miss it by so much that the smoother diverges.
double largest_eigenvalue(const mfem::Operator& system, const mfem::Solver& jacobi) {
  const int size = system.Height();
  mfem::Vector r(size);
  mfem::Vector z(size);
  mfem::Vector p(size);
  r.Randomize(1 + mfem::Mpi::WorldRank());
  r -= 0.5;
  p = 0.0;
  std::vector<bakeoff::CgStep> steps;
  for (double first = 0, last = 0; steps.size() < 12;) {
    jacobi.Mult(r, z);
    const double product = mfem::InnerProduct(MPI_COMM_WORLD, r, z);
    first = steps.empty() ? product : first;
    if (product <= 1e-16 * first) {  // A tiny system has no more eigenvalues to show.
      break;
    }
    const double beta = steps.empty() ? 0 : product / last;
    add(z, beta, p, p);
    system.Mult(p, z);
    const double alpha = product / mfem::InnerProduct(MPI_COMM_WORLD, p, z);
    r.Add(-alpha, z);
    steps.push_back({alpha, beta});
    last = product;
  }
  return bakeoff::estimate_spectrum(steps).upper;
}

}  // namespace

Chebyshev::Chebyshev(const mfem::Operator& system, const mfem::Vector& diagonal,
                     const mfem::Array<int>& prescribed)
    : mfem::Solver(system.Height()),
      system_(system),
      jacobi_(diagonal, prescribed),
      upper_(1.1 * largest_eigenvalue(system, jacobi_)),  // The estimate lies within the spectrum.
      residual_(height),
      scaled_(height),
      direction_(height) {}

void Chebyshev::Mult(const mfem::Vector& b, mfem::Vector& x) const {
  constexpr int steps = 6;
  constexpr double damped_share = 1.0 / 30;
  const double centre = upper_ * (1 + damped_share) / 2;
  const double radius = upper_ * (1 - damped_share) / 2;
  jacobi_.Mult(b, direction_);
  direction_ /= centre;
  x = direction_;
  double rho = radius / centre;
  for (int step = 1; step < steps; ++step) {
    const double next = 1 / (2 * centre / radius - rho);
    system_.Mult(x, residual_);
    subtract(b, residual_, residual_);
    jacobi_.Mult(residual_, scaled_);
    add(rho * next, direction_, 2 * next / radius, scaled_, direction_);
    x += direction_;
    rho = next;
  }
}
