#include "chebyshev.hpp"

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

std::vector<bakeoff::ChebyshevStep> steps_for(double largest) {
  constexpr double damped_share = 1.0 / 30;
  const double upper = 1.1 * largest;  // The estimate lies within the spectrum.
  return bakeoff::chebyshev_steps({damped_share * upper, upper}, 6);
}

}  // namespace

Chebyshev::Chebyshev(const mfem::Operator& system, const mfem::Vector& diagonal,
                     const mfem::Array<int>& prescribed)
    : mfem::Solver(system.Height()),
      system_(system),
      jacobi_(diagonal, prescribed),
      steps_(steps_for(largest_eigenvalue(system, jacobi_))),
      residual_(height),
      scaled_(height),
      direction_(height) {}

void Chebyshev::Mult(const mfem::Vector& b, mfem::Vector& x) const {
  jacobi_.Mult(b, direction_);
  direction_ *= steps_[0].gain;
  x = direction_;
  for (std::size_t k = 1; k < steps_.size(); ++k) {
    system_.Mult(x, residual_);
    subtract(b, residual_, residual_);
    jacobi_.Mult(residual_, scaled_);
    add(steps_[k].kept, direction_, steps_[k].gain, scaled_, direction_);
    x += direction_;
  }
}
