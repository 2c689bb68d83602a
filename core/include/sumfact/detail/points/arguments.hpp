// From the arrays that a user passes to the work that a kernel at points takes.
#pragma once

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>

namespace sumfact::detail {

/// The arrays of a call. Those that its verb does not have keep rank 0.
template <class Scalar>
struct PointArrays {
  Array<const Scalar> nodes;
  Array<const Scalar> values;
  Array<const Scalar> gradients;
};

/// `cloud` comes from `x`. Throws std::invalid_argument in the name of `call`.
template <class Scalar>
PointWork<Scalar> make_point_work(const char* call, Op op, ElementSizes sizes,
                                  const Cloud<Scalar>& cloud, const Array<const Scalar>& x,
                                  const PointArrays<Scalar>& arrays, Update update);

}  // namespace sumfact::detail
