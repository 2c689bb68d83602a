// One-dimensional bases, from which a TensorBasis is made. Everything here runs on the host, in
// double, and needs no Kokkos.
#pragma once

#include <vector>

#include <sumfact/quadrature.hpp>

namespace sumfact {

/// P functions of one variable, tabulated at the Q points of a quadrature rule. The Q x P table B
/// holds their values, and G their derivatives.
///
/// A basis may lie on any interval. `gauss`, `lobatto` and `lagrange` put theirs on [-1, 1].
class Basis1D {
 public:
  /// Makes a basis from your own tables. `interp` is B and `grad` is G, each row-major Q x P, so
  /// that entry q * P + i is function i at point q. Q is the number of points in `rule`.
  ///
  /// Throws std::invalid_argument unless the sizes agree, the rule has a weight for each point, P
  /// and Q are each from 1 to 256, and every number is finite.
  static Basis1D from_tables(std::vector<double> interp, std::vector<double> grad, Quadrature rule);

  ///@{
  /// Moving copies, so that no basis is ever left empty.
  Basis1D(const Basis1D&) = default;
  Basis1D& operator=(const Basis1D&) = default;
  ~Basis1D() = default;
  ///@}

  /// P, the number of functions.
  int num_nodes() const { return static_cast<int>(interp_.size() / rule_.points.size()); }

  /// Q, the number of quadrature points.
  int num_points() const { return static_cast<int>(rule_.points.size()); }

  /// The entry of B for function `node` at point `point`. Throws std::invalid_argument for an index
  /// out of range.
  double interp(int point, int node) const;

  /// The entry of G: the derivative of function `node` at point `point`. Throws
  /// std::invalid_argument for an index out of range.
  double grad(int point, int node) const;

  /// The P nodes of a Lagrange basis. A basis that comes from `from_tables` has none.
  const std::vector<double>& nodes() const { return nodes_; }

  /// The Q points of the quadrature rule.
  const std::vector<double>& points() const { return rule_.points; }

  /// The Q weights of the quadrature rule.
  const std::vector<double>& weights() const { return rule_.weights; }

 private:
  Basis1D() = default;
  friend Basis1D lagrange_on(std::vector<double> nodes, Quadrature rule);

  std::vector<double> nodes_;
  Quadrature rule_;
  std::vector<double> interp_;
  std::vector<double> grad_;
};

/// A family of points on [-1, 1].
enum class Rule {
  gauss,    ///< Those of the function `gauss`.
  lobatto,  ///< Those of the function `lobatto`, which include both ends.
};

/// The sizes and the families of nodes and points for `lagrange`. Both counts must be set.
struct LagrangeOptions {
  int nodes = 0;   ///< P, the degree plus one. A single node lies at 0 under either rule.
  int points = 0;  ///< Q, the number of quadrature points.
  Rule node_rule = Rule::lobatto;  ///< The family of the nodes.
  Rule point_rule = Rule::gauss;   ///< That of the points.
};

/// Makes the Lagrange basis on Gauss or Lobatto nodes in [-1, 1], tabulated at a Gauss or Lobatto
/// rule.
///
/// Throws std::invalid_argument unless both counts are from 1 to 256. It also throws that for a
/// Lobatto rule of one point, and for a Rule that is no enumerator.
Basis1D lagrange(const LagrangeOptions& options);

/// Makes the Lagrange basis on your own nodes, tabulated at the points of `rule`. The nodes may lie
/// on any interval and come in any order: function i is 1 at `nodes[i]`.
///
/// Throws std::invalid_argument unless there are 1 to 256 nodes and 1 to 256 points, the rule has a
/// weight for each point, and every number is finite. It also throws that if a node is repeated, or
/// if nodes lie so close together that a table overflows.
Basis1D lagrange_on(std::vector<double> nodes, Quadrature rule);

}  // namespace sumfact
