// Checks the arrays that a user passes to a verb at arbitrary points, and reduces them to the
// PointWork that a kernel takes.
#pragma once

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>

namespace sumfact::detail {

/// The inputs and outputs of a call. Those that its verb does not have keep rank 0.
template <class Scalar>
struct PointArrays {
  Array<const Scalar> nodes;
  Array<const Scalar> values;
  Array<const Scalar> gradients;
};

/// Throws std::invalid_argument in the name of `call` unless the points have `dim` coordinates.
template <class Scalar>
void check_coordinates(const char* call, int dim, const Cloud<Scalar>& cloud,
                       const Array<const Scalar>& x) {
  const Dimension first{cloud.padded() ? "elem" : "point", x.layout.extents[0]};
  const Dimension slot{cloud.padded() ? "slot" : nullptr, cloud.slots};
  Argument(call, "the points", x).match({first, {"dir", dim}, slot});
}

/// The work of one call. `x` is the array of coordinates that `cloud` was made from. Throws
/// std::invalid_argument, naming the public function `call`, if the extents are wrong or an output
/// overlaps another array.
template <class Scalar>
PointWork<Scalar> make_point_work(const char* call, Op op, ElementSizes sizes,
                                  const Cloud<Scalar>& cloud, const Array<const Scalar>& x,
                                  const PointArrays<Scalar>& arrays, Update update);

}  // namespace sumfact::detail
