// Loops over the entries of a vector.
#pragma once

#include "mesh.hpp"

namespace bakeoff {

inline Vector zeros_like(const Vector& shape) {
  return Vector("vector", shape.extent(0), shape.extent(1));
}

/// Calls `step(unknown, comp)` on each entry of a vector like `shape`.
template <class Step>
void for_each_entry(const Vector& shape, const Step& step) {
  const int components = shape.extent_int(1);
  Kokkos::parallel_for(
      "bakeoff::update", shape.extent(0), KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < components; ++c) {
          step(i, c);
        }
      });
}

/// Likewise sums `term(unknown, comp)`.
template <class Term>
double sum_over(const Vector& shape, const Term& term) {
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
