#include "krylov.hpp"

#include <stdexcept>

#include <Eigen/IterativeLinearSolvers>
#include <unsupported/Eigen/IterativeSolvers>

namespace examples {
namespace {

/// All that Eigen's iterations ask of a matrix.
struct Action {
  const std::function<void(const double*, double*)>& multiply;
  Eigen::Index size;

  Eigen::Index cols() const { return size; }

  Eigen::VectorXd operator*(const Eigen::VectorXd& x) const {
    Eigen::VectorXd y(size);
    multiply(x.data(), y.data());
    return y;
  }
};

}  // namespace

std::vector<double> solve_on_host(Matrix kind,
                                  const std::function<void(const double*, double*)>& multiply,
                                  const std::vector<double>& b) {
  constexpr double tolerance = 1e-11;
  const Action a{multiply, std::ssize(b)};
  const Eigen::VectorXd right = Eigen::Map<const Eigen::VectorXd>(b.data(), a.size);
  Eigen::VectorXd x = Eigen::VectorXd::Zero(a.size);
  const Eigen::IdentityPreconditioner none;
  Eigen::Index iterations = 50 * a.size;
  double residual = tolerance;
  if (kind == Matrix::symmetric) {
    Eigen::internal::minres(a, right, x, none, iterations, residual);
  } else {
    Eigen::internal::bicgstab(a, right, x, none, iterations, residual);
  }
  if (!(residual <= tolerance)) {
    throw std::runtime_error("the Krylov method did not converge");
  }
  return {x.begin(), x.end()};
}

}  // namespace examples
