// How far rounding can move a result. docs/checking.md derives the bound.
#pragma once

#include <vector>

#include <sumfact/detail/check/call.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/points/polynomials.hpp>

namespace sumfact::detail {

/// The range and the rounding of a scalar type.
struct Precision {
  double epsilon;
  double least;  ///< The smallest normal number.
  double most;
};

/// By how much a verb can magnify the largest of its inputs, and rounding errors with it.
struct Gain {
  double values = 1;
  double gradients = 0;
};

class Tolerance {
 public:
  /// `polynomials` has those of each axis, or is empty if the basis has none.
  Tolerance(const std::vector<Basis1D>& axes, const std::vector<Polynomials>& polynomials,
            Precision precision);
  Tolerance(const DenseData& tables, Precision precision);

  /// Makes this the tolerance of a sum of the verbs of both bases.
  void add(const Tolerance& other);

  /// The tolerances of one item of the output `role`. At arbitrary points a forward verb has one
  /// for each point, so that a point far outside the element hides no error at the others. Any
  /// other call has one for all entries. It is infinite if inputs are not finite, or may overflow.
  std::vector<double> of(const Call& call, Role role, Index k, Index component) const;

 private:
  /// The Lagrange polynomials of an axis's terms, and the gain of each term by Flow.
  struct AxisTerms {
    LagrangePolynomials polynomials;
    std::vector<Gain> gains[2];
  };

  /// The gain of one point of element `k`.
  Gain gain_at(const Call& call, Index k, Index point) const;

  /// The tolerance of a result whose terms sum to `magnitude` at most.
  double bound(double magnitude, double inputs, Gain gain, double further_roundings = 0) const;

  Precision precision_;
  double roundings_ = 4;
  double largest_weight_ = 1;
  Gain at_quadrature_[2];  // By Flow.
  std::vector<AxisTerms> terms_;
};

}  // namespace sumfact::detail
