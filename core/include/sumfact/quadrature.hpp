// One-dimensional quadrature rules. They are computed on the host, and need no Kokkos.
#pragma once

#include <vector>

namespace sumfact {

/// The points of a rule, and a weight for each. `gauss` and `lobatto` give rules on [-1, 1], but
/// one of your own may lie on any interval.
struct Quadrature {
  std::vector<double> points;   ///< On a simplex they are (point, dir), with dir fastest.
  std::vector<double> weights;  ///< One for each point.
};

/// The Gauss-Legendre rule with `count` points on [-1, 1], in ascending order. It is exact for
/// polynomials up to degree 2 count - 1. Throws std::invalid_argument unless 1 <= count <= 256.
Quadrature gauss(int count);

/// The Gauss-Lobatto rule with `count` points, ascending from -1 to 1. It is exact for polynomials
/// up to degree 2 count - 3. Throws std::invalid_argument unless 2 <= count <= 256.
Quadrature lobatto(int count);

}  // namespace sumfact
