// Loops over the entries of a vector.
#pragma once

#include "mesh.hpp"

namespace bakeoff {

template <class Scalar, class Shape>
VectorOf<Scalar> zeros_like(const Shape& shape) {
  return VectorOf<Scalar>("vector", shape.extent(0), shape.extent(1));
}

/// Calls `step(unknown, comp)` on each entry of a vector like `shape`.
template <class Shape, class Step>
void for_each_entry(const Shape& shape, const Step& step) {
  const int components = shape.extent_int(1);
  Kokkos::parallel_for(
      "bakeoff::update", shape.extent(0), KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < components; ++c) {
          step(i, c);
        }
      });
}

/// Likewise sums `term(unknown, comp)`, in double.
template <class Shape, class Term>
double sum_over(const Shape& shape, const Term& term) {
  const int components = shape.extent_int(1);
  double total = 0;
  Kokkos::parallel_reduce(
      "bakeoff::sum", shape.extent(0),
      KOKKOS_LAMBDA(int i, double& sum) {
        for (int c = 0; c < components; ++c) {
          sum += term(i, c);
        }
      },
      total);
  return total;
}

}  // namespace bakeoff
