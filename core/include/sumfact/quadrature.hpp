#pragma once

#include <vector>

namespace sumfact {

/// Points on the reference interval [-1, 1], and a weight for each.
struct Quadrature {
  std::vector<double> points;
  std::vector<double> weights;
};

/// The Gauss-Legendre rule, ascending, exact to degree 2 count - 1.
/// Throws std::invalid_argument unless 1 <= count <= 256.
Quadrature gauss(int count);

/// The Gauss-Lobatto rule, ascending from -1 to 1, exact to degree 2 count - 3.
/// Throws std::invalid_argument unless 2 <= count <= 256.
Quadrature lobatto(int count);

}  // namespace sumfact
