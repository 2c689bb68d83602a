// The reference coordinates and their products, as functions in a basis. They tell where the points
// of a dense basis lie, and whether an element that is drawn in a basis is affine or multilinear.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::detail {

struct Monomials {
  /// The reference coordinates of the points less their mean, as (axis, point). It is empty if the
  /// tables do not determine them.
  std::vector<double> offsets;

  /// The nodal values of the product of the offsets along each set of axes, which has a bit for
  /// each, as (set, node). The empty set is the constant 1. They are zero for a product that the
  /// basis does not span, or that its tables do not determine.
  std::vector<double> nodal;
};

Monomials monomials_of(const DenseData& basis);
Monomials monomials_of(std::span<const Basis1D> axes);

/// The offsets of the points of a tensor basis, from its rules alone.
std::vector<double> offsets_of_points(std::span<const Basis1D> axes);

/// Whether two lists of offsets are both known, and plainly differ.
bool are_other_points(std::span<const double> a, std::span<const double> b);

/// Finds the coefficients of the monomials in a function from its values at a few nodes.
struct MonomialFit {
  /// One for each set of axes. They are as far apart as can be, which makes them the corners of an
  /// element with Lobatto nodes.
  std::vector<int> samples;

  /// The matrices (set, sample) of the best affine fit, and then of the multilinear one.
  std::vector<double> matrices;
};

MonomialFit fit_of(const Monomials& monomials, int dim);

/// For each axis, the matrix (power, node) that takes the values at its three nodes to the
/// coefficients of the powers of the offset.
struct QuadraticFit {
  double matrices[3][9];
};

/// There is none unless there are three axes, each with three nodes.
std::optional<QuadraticFit> quadratic_fit_of(std::span<const Basis1D> axes);

}  // namespace sumfact::detail
