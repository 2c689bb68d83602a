// The evaluator that kernels are checked against. It applies the tables of a basis by the plainest
// loops, in long double, and shares no code with any kernel.
#pragma once

#include <span>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

struct Reference {
  std::vector<long double> values;

  /// The largest sum of the magnitudes of one value's terms. Rounding errors scale with it.
  long double magnitude = 0;
};

/// One component of one element. Points are ordered (direction, point). `weights` takes no input.
Reference evaluate_reference(const std::vector<Basis1D>& axes, Op op,
                             std::span<const long double> input);

/// The arguments of a DenseBasis.
struct DenseData {
  int dim;
  std::vector<double> interp;
  std::vector<double> grad;
  std::vector<double> weights;
};

Reference evaluate_reference(const DenseData& basis, Op op, std::span<const long double> input);

}  // namespace sumfact::detail
