#include "spectrum.hpp"

#include <cmath>

#include <Eigen/Eigenvalues>

namespace bakeoff {

Spectrum estimate_spectrum(const std::vector<CgStep>& steps) {
  const Eigen::Index size = std::ssize(steps);
  if (size == 0) {
    return {1, 1};  // Every unknown is prescribed.
  }
  Eigen::VectorXd diagonal(size);
  Eigen::VectorXd below(size - 1);
  diagonal(0) = 1 / steps[0].alpha;
  for (Eigen::Index k = 1; k < size; ++k) {
    diagonal(k) = 1 / steps[k].alpha + steps[k].beta / steps[k - 1].alpha;
    below(k - 1) = std::sqrt(steps[k].beta) / steps[k - 1].alpha;
  }
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> lanczos;
  lanczos.computeFromTridiagonal(diagonal, below, Eigen::EigenvaluesOnly);
  return {lanczos.eigenvalues()(0), lanczos.eigenvalues()(size - 1)};
}

std::vector<ChebyshevStep> chebyshev_steps(Spectrum damped, int count) {
  const double centre = (damped.upper + damped.lower) / 2;
  const double radius = (damped.upper - damped.lower) / 2;
  std::vector<ChebyshevStep> steps{{0, 1 / centre}};
  for (double rho = radius / centre; std::ssize(steps) < count;) {
    const double next = 1 / (2 * centre / radius - rho);
    steps.push_back({rho * next, 2 * next / radius});
    rho = next;
  }
  return steps;
}

}  // namespace bakeoff
