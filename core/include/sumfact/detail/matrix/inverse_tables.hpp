// The tables from which the inverse of a tensor basis's mass matrix is applied, one axis at a time.
//
// An axis has the mass matrix m = B' W B. Both inverses below have the form C' S C, where S is
// diagonal, so each is one more operator on a basis whose table of values is C.
#pragma once

#include <vector>

#include <sumfact/basis_1d.hpp>

namespace sumfact::detail {

struct InverseTables {
  /// C = W B inverse(m), with S = 1 / dx. That is the inverse if B is square or the element affine.
  /// Otherwise it is the weight-adjusted inverse of Chan, Hewett and Warburton, which is close.
  Basis1D dual;

  /// C = 1 / sqrt(m), with S = 1 / |det J|. It is for affine elements, and has no more points than
  /// nodes.
  Basis1D root;

  double condition;  ///< Of m.
};

/// Throws std::invalid_argument in the name of `call` unless m is positive definite.
InverseTables inverse_tables(const char* call, const Basis1D& axis, int number);

}  // namespace sumfact::detail
