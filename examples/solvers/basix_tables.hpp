// A Lagrange element on the tetrahedron, as Basix tabulates it. No GPU compiler need see Basix.
#pragma once

#include <functional>
#include <vector>

#include <sumfact/quadrature.hpp>

namespace examples {

struct Tetrahedron {
  std::vector<double> nodes;  ///< (node, dir), in the simplex with its vertices at 0 and at 1.

  // The arguments of DenseBasis::on_simplex.
  sumfact::Quadrature cell_rule;
  sumfact::Quadrature face_rule;
  std::function<std::pair<std::vector<double>, std::vector<double>>(const std::vector<double>&)>
      tabulate;
};

/// Its nodes are equally spaced, and its rules are exact for polynomials up to `exactness`.
Tetrahedron lagrange_tetrahedron(int degree, int exactness);

}  // namespace examples
