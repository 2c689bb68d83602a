// The operators that `sumfact check` makes on each basis.
#pragma once

#include <sumfact/dense_basis.hpp>
#include <sumfact/report.hpp>
#include <sumfact/tensor_basis.hpp>
#include <sumfact/vector_basis.hpp>

namespace sumfact::command {

// These add to the report of the basis's verbs.

/// At the quadrature points, and at arbitrary ones.
template <class Scalar>
void check_operators(const TensorBasis<Scalar>& basis, Report& report);

template <class Scalar>
void check_operators(const DenseBasis<Scalar>& basis, Report& report);

template <class Scalar>
void check_operators(const VectorBasis<Scalar>& basis, Report& report);

}  // namespace sumfact::command
