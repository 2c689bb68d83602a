// The functions of an axis as polynomials, which can be evaluated anywhere.
#pragma once

#include <optional>
#include <vector>

#include <sumfact/basis_1d.hpp>

namespace sumfact::detail {

/// P functions and their derivatives, by their values at T nodes. An axis with nodes keeps its own.
/// One from tables gets Chebyshev nodes that span its points.
struct Polynomials {
  std::vector<double> nodes;
  std::vector<double> values;  ///< Row-major, P x T.
  std::vector<double> slopes;  ///< Row-major, P x T.

  /// The element: the least interval that holds the axis's nodes and points.
  double lower = 0;
  double upper = 0;

  /// By how much fitting these to tables has magnified the rounding of those tables.
  double fit_gain = 1;

  int num_terms() const { return static_cast<int>(nodes.size()); }
  int num_functions() const { return static_cast<int>(values.size() / nodes.size()); }
};

/// Empty for an axis from tables, unless its points determine polynomials that give back B and G.
std::optional<Polynomials> polynomials_of(const Basis1D& axis);

/// That case of `polynomials_of`, with `terms` nodes on the interval that `fitted` already has.
std::optional<Polynomials> fit_polynomials(const Basis1D& axis, Polynomials fitted, int terms);

/// The Lagrange polynomials of some nodes, in barycentric form and in long double.
class LagrangePolynomials {
 public:
  explicit LagrangePolynomials(std::vector<double> nodes);

  /// Of the distances from a node to the others, each multiplied by `scale`, this is one over the
  /// product.
  long double weight(int node, long double scale) const;

  /// The value of each at `x`.
  std::vector<long double> at(long double x) const;

  /// The derivative of polynomial `i` at node `k`.
  long double slope(int i, int k) const;

 private:
  std::vector<double> nodes_;
  long double scale_ = 1;  // It keeps products of distances in range.
  std::vector<long double> weights_;
};

/// By how much the functions can magnify rounding errors in nodal values, anywhere in the element.
/// For functions that sum to one, that is their Lebesgue constant. Others have no scale to judge
/// by, and get 1.
double lebesgue_constant(const Polynomials& axis);

}  // namespace sumfact::detail
