// How far rounding can move a result. docs/checking.md derives the bound.
#pragma once

#include <vector>

#include <sumfact/detail/check/call.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::detail {

/// Of a scalar type.
struct Precision {
  double epsilon;
  double least;  ///< Normal number.
  double most;
};

/// An axis at one coordinate, as a basis with a single point. `series` is its chebyshev_form.
Basis1D axis_at(const Basis1D& axis, const Basis1D& series, double x);

class Tolerance {
 public:
  /// `series` has the chebyshev_form of each axis, or is empty.
  Tolerance(const std::vector<Basis1D>& axes, const std::vector<Basis1D>& series,
            Precision precision);
  Tolerance(const DenseData& tables, Precision precision);

  /// For one item of the output `role`. Infinite if the inputs are not finite, or may overflow.
  double of(const Call& call, Role role, Index k, Index component) const;

  /// By how much a verb can magnify the largest of its inputs, and rounding errors with it.
  struct Gain {
    double values = 1;
    double gradients = 0;
  };

 private:
  Precision precision_;
  double roundings_ = 8;
  double largest_weight_ = 1;
  int degree_ = 0;         // Summed over the axes.
  Gain at_quadrature_[2];  // By Flow.
  Gain at_points_[2];
};

}  // namespace sumfact::detail
