// What the results of a basis's verbs should be.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sumfact/detail/check/tolerance.hpp>
#include <sumfact/report.hpp>

namespace sumfact::detail {

/// The outputs of a call, and whose they are.
struct Result {
  std::string source;
  Entries entries{};
  std::vector<Index> items{};  ///< Those that it has, counting (element, comp). Empty for all.
  std::optional<Stray> stray{};
};

/// Whether `a` has more of its tolerance to spare.
bool is_better(const Finding& a, const Finding& b);

/// `most` of the numbers below `count`, or all. They follow `seed`, but of three or more, two are
/// the first and the last.
std::vector<Index> sample(Index count, Index most, Index seed);

class Oracle {
 public:
  Oracle(const std::vector<Basis1D>& axes, Precision precision);
  Oracle(std::shared_ptr<const DenseData> tables, Precision precision);

  /// Of a vector basis, from that of each direction and the nodes that it has.
  Oracle(std::vector<Oracle> directions, std::vector<NodeRange> nodes, ElementSizes sizes);

  /// Moves the coordinates of a `random_call` from [-1, 1] to the element of this basis.
  void move_points_into_element(Call& call) const;

  /// The reference's results, on a sample of the items that takes about `terms` multiplications,
  /// and on at least one. The sample follows `seed`.
  Result reference(const Call& call, double terms, Index seed) const;

  /// Finds the entry that is furthest out of its tolerance. It leaves out those whose inputs are
  /// not finite.
  Finding compare(const Call& call, const Result& result, const Result& expected) const;

  /// One component of one element, at the quadrature points.
  Reference at_quadrature(Op op, std::span<const long double> input) const;

  const Tolerance& tolerance() const { return tolerance_; }
  const std::vector<Basis1D>& axes() const { return axes_; }  ///< Empty for a dense basis.
  const DenseData* dense() const { return dense_.get(); }     ///< Null for a tensor basis.

 private:
  Reference of_vectors(Op op, std::span<const long double> input) const;

  /// Adds one item's results, between the nodes and one other array.
  void evaluate(const Call& call, Role role, Index k, Index component, Entries& results) const;

  std::vector<Basis1D> axes_;
  std::vector<Polynomials> polynomials_;
  Precision precision_;
  std::shared_ptr<const DenseData> dense_;
  Tolerance tolerance_;

  // A vector basis has these in place of tables.
  std::vector<Oracle> directions_;
  std::vector<NodeRange> direction_nodes_;
  ElementSizes vector_sizes_{};
};

}  // namespace sumfact::detail
