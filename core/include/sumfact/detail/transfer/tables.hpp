// The coarse functions of an element in terms of the fine ones, as the tables of a basis whose
// points are the fine nodes.
#pragma once

#include <span>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::detail {

// These two throw std::invalid_argument in the name of Transfer.

std::vector<Basis1D> transfer_tables(std::span<const Basis1D> coarse,
                                     std::span<const Basis1D> fine);

/// The tables are known to a relative error of `epsilon`.
DenseData transfer_tables(const DenseData& coarse, const DenseData& fine, double epsilon);

/// A least-squares solution of a x = b, and how far it can be trusted. All three are row-major.
struct Fit {
  std::vector<double> x;
  double independence;  ///< An estimate of the least singular value of a, over its largest.
  double residual;      ///< Relative to the largest entry of b.
};

Fit least_squares(const std::vector<double>& a, const std::vector<double>& b, int rows);

}  // namespace sumfact::detail
