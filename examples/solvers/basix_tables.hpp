// The tables of a Lagrange tetrahedron, from Basix.
#pragma once

#include <vector>

namespace examples {

struct Tetrahedron {
  std::vector<double> nodes;  ///< (node, dir), equally spaced in the unit simplex.

  // These are as a DenseBasis takes them.
  std::vector<double> interp;
  std::vector<double> grad;
  std::vector<double> weights;
};

/// Its quadrature is exact up to the degree `exactness`.
Tetrahedron tabulate(int degree, int exactness);

}  // namespace examples
