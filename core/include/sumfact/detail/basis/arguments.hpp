// From the arrays that a user passes to the batch that a kernel takes.
#pragma once

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// What the arrays of a call must agree with.
struct ElementSizes {
  int dim;
  int nodes;
  int points;
};

/// Throws std::invalid_argument for a value that names neither.
void check_update(const char* call, Update update);

/// For the four verbs with an input. Throws std::invalid_argument in the name of `call`.
template <class Scalar>
Batch<Scalar> make_batch(const char* call, Op op, ElementSizes sizes, const Array<const Scalar>& in,
                         const Array<Scalar>& out, Update update);

/// The copy of one element's `weights` to every element. Throws likewise.
template <class Scalar>
Batch<Scalar> make_weights_batch(const char* call, int points, const Scalar* weights,
                                 const Array<Scalar>& out);

}  // namespace sumfact::detail
