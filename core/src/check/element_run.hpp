// The reference's work on consecutive elements: it evaluates their inputs, calls the physics, and
// adds the results and their tolerances to the outputs.
#pragma once

#include <limits>
#include <vector>

#include <sumfact/detail/check/operator_reference.hpp>

namespace sumfact::detail {

/// The tolerance of an entry that cannot be compared.
inline constexpr double unknown_tolerance = std::numeric_limits<double>::infinity();

/// Adds what `count` elements from `first` on give for the inputs `x` to `y`.
template <class Scalar>
void add_elements(const OperatorReference<Scalar>& whole, const ReferencePoints& points,
                  const std::vector<ReferenceSide>& sides, int first, int count,
                  const std::vector<HostVector>& x,
                  const typename OperatorReference<Scalar>::CallPhysics& physics,
                  std::vector<ExpectedVector>& y);

}  // namespace sumfact::detail
