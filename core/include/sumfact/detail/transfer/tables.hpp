// The coarse functions of an element in terms of the fine ones, as the tables of a basis whose
// points are the fine nodes.
#pragma once

#include <span>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::detail {

/// What messages call a function that interpolates, and its two bases.
struct Interpolation {
  const char* call;
  const char* from;
  const char* to;
};

/// The functions of `from` at the nodes of `to`. Throws std::invalid_argument.
std::vector<Basis1D> transfer_tables(const Interpolation& names, std::span<const Basis1D> from,
                                     std::span<const Basis1D> to);

/// The tables are known to a relative error of `epsilon`. Throws in the name of Transfer.
DenseData transfer_tables(const DenseData& coarse, const DenseData& fine, double epsilon);

/// A least-squares solution of a x = b, and how far it can be trusted. All three are row-major.
struct Fit {
  std::vector<double> x;
  double independence;  ///< An estimate of the least singular value of a, over its largest.
  double residual;      ///< Relative to the largest entry of b.
};

Fit least_squares(const std::vector<double>& a, const std::vector<double>& b, int rows);

}  // namespace sumfact::detail
