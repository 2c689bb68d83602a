// Eigen's Krylov methods, for a matrix that is known only by its action. A real solver would keep
// its vectors on the device, with PETSc or the like.
#pragma once

#include <functional>
#include <vector>

namespace examples {

enum class Matrix { symmetric, unsymmetric };

/// Solves A x = b, where `multiply(x, y)` sets y = A x. Throws std::runtime_error if the method
/// does not converge.
std::vector<double> solve_on_host(Matrix kind,
                                  const std::function<void(const double*, double*)>& multiply,
                                  const std::vector<double>& b);

}  // namespace examples
