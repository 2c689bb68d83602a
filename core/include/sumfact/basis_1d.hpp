#pragma once

#include <vector>

#include <sumfact/quadrature.hpp>

namespace sumfact {

/// P functions on [-1, 1], tabulated at the Q points of a quadrature: values B and derivatives G.
class Basis1D {
 public:
  /// A basis from your own tables, each row-major Q x P. Throws std::invalid_argument unless the
  /// sizes agree, P and Q lie in 1..256, and every number is finite.
  static Basis1D from_tables(std::vector<double> interp, std::vector<double> grad, Quadrature rule);

  // With no move, no basis is ever left empty.
  Basis1D(const Basis1D&) = default;
  Basis1D& operator=(const Basis1D&) = default;
  ~Basis1D() = default;

  int num_nodes() const { return static_cast<int>(interp_.size() / rule_.points.size()); }
  int num_points() const { return static_cast<int>(rule_.points.size()); }

  /// Function `node` at point `point`. Throws std::invalid_argument for an index out of range.
  double interp(int point, int node) const;

  /// Its derivative, likewise.
  double grad(int point, int node) const;

  /// Empty after `from_tables`.
  const std::vector<double>& nodes() const { return nodes_; }
  const std::vector<double>& points() const { return rule_.points; }
  const std::vector<double>& weights() const { return rule_.weights; }

 private:
  Basis1D() = default;
  friend Basis1D lagrange_on(std::vector<double> nodes, Quadrature rule);

  std::vector<double> nodes_;
  Quadrature rule_;
  std::vector<double> interp_;
  std::vector<double> grad_;
};

enum class Rule { gauss, lobatto };

struct LagrangeOptions {
  int nodes = 0;   ///< P, the degree plus one. A single node sits at 0.
  int points = 0;  ///< Q.
  Rule node_rule = Rule::lobatto;
  Rule point_rule = Rule::gauss;
};

/// The Lagrange basis on standard nodes and points. Throws std::invalid_argument unless both counts
/// lie in 1..256, and for a single Lobatto point.
Basis1D lagrange(const LagrangeOptions& options);

/// The Lagrange basis on any distinct nodes, in any order. Throws as `from_tables` does, and for a
/// repeated node.
Basis1D lagrange_on(std::vector<double> nodes, Quadrature rule);

}  // namespace sumfact
