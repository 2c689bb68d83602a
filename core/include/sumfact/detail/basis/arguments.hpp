// Checks the arrays that a user passes to a verb, and reduces them to the Batch that a kernel
// takes.
#pragma once

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// The sizes of one element, which the arrays of a call must agree with.
struct ElementSizes {
  int dim;
  int nodes;
  int points;
};

/// Throws std::invalid_argument unless `update` is one of its two enumerators.
void check_update(const char* call, Update update);

/// The batch of `interp`, `grad` or one of their transposes. Throws std::invalid_argument, naming
/// the public function `call`, if the extents are wrong or the arrays overlap.
template <class Scalar>
Batch<Scalar> make_batch(const char* call, Op op, ElementSizes sizes, const Array<const Scalar>& in,
                         const Array<Scalar>& out, Update update);

/// The batch that copies one element's `weights` to every element of `out`. Throws
/// std::invalid_argument if the extents of `out` are wrong or its entries coincide.
template <class Scalar>
Batch<Scalar> make_weights_batch(const char* call, int points, const Scalar* weights,
                                 const Array<Scalar>& out);

}  // namespace sumfact::detail
