// Checks the arrays that a user passes to a verb, and reduces them to the Batch that a kernel
// takes.
#pragma once

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// What the functions of a basis are: scalars, or vectors of one Conformity.
enum class FunctionSpace { scalar, curl, div };

/// The sizes of one element, which the arrays of a call must agree with.
struct ElementSizes {
  int dim;
  int nodes;
  int points;
  FunctionSpace space = FunctionSpace::scalar;

  /// Whether the values, or the derivatives, have an index for their direction, and its extent.
  bool has_directions(bool of_derivative) const {
    return space != (of_derivative ? FunctionSpace::div : FunctionSpace::scalar);
  }

  int directions(bool of_derivative) const {
    const bool is_flat_curl = of_derivative && space == FunctionSpace::curl && dim == 2;
    return has_directions(of_derivative) && !is_flat_curl ? dim : 1;
  }

  /// The name that users know an engine's verb by: the `grad` of a vector basis is a curl or a
  /// divergence.
  Op public_verb(Op op) const;
};

/// Consecutive nodes of an element.
struct NodeRange {
  int first;
  int count;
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
