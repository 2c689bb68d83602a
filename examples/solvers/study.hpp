// What the solvers here share: vectors, a linear solve, and the study of convergence that each
// runs.
#pragma once

#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>

#include <sumfact/sumfact.hpp>

#include "krylov.hpp"

namespace examples {

using Exec = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*>;

template <class Data>
using OnHost = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

inline constexpr double pi = std::numbers::pi;

inline std::vector<double> entries_of(const Vector& x) {
  std::vector<double> entries(x.size());
  Kokkos::deep_copy(OnHost<double*>(entries.data(), entries.size()), x);
  return entries;
}

inline Vector vector_of(const std::vector<double>& entries) {
  Vector x("x", entries.size());
  Kokkos::deep_copy(x, OnHost<const double*>(entries.data(), entries.size()));
  return x;
}

/// Solves A x = b, where `apply(x, y)` sets y = A x. Constrained entries stay zero, since they are
/// zero in b and in every y.
template <class Apply>
Vector solve(Matrix kind, const Apply& apply, const Vector& b) {
  const Vector x("x", b.size());
  const Vector y("y", b.size());
  const auto multiply = [&](const double* in, double* out) {
    Kokkos::deep_copy(x, OnHost<const double*>(in, x.size()));
    apply(x, y);
    Kokkos::deep_copy(OnHost<double*>(out, y.size()), y);
  };
  return vector_of(solve_on_host(kind, multiply, entries_of(b)));
}

/// The integral of what an operator's physics returns as its one value. Lagrange functions sum to
/// 1, so that is the sum of the result.
template <class Inputs>
double integral(const sumfact::Operator<double>& integrand, const Inputs& x) {
  const Vector y("y", integrand.output_sizes()[0].unknowns);
  integrand.apply(Exec(), x, y);
  const std::vector<double> parts = entries_of(y);
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

/// An L2 error, and the order at which it should fall.
struct Error {
  const char* name;
  double size;
  int order;
};

/// The `main` of an example. It solves with `cells` along an axis and with twice as many, and fails
/// unless each error falls at its order.
inline int study(int argc, char** argv, int cells, std::vector<Error> (*errors_with)(int)) try {
  constexpr double shortfall = 0.25;  // Coarse meshes are not quite asymptotic.
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<Error> coarse = errors_with(cells);
  const std::vector<Error> fine = errors_with(2 * cells);
  bool converges = true;
  for (std::size_t k = 0; k < fine.size(); ++k) {
    const double order = std::log2(coarse[k].size / fine[k].size);
    std::cout << fine[k].name << ": L2 errors " << coarse[k].size << " and " << fine[k].size
              << ", order " << order << " of " << fine[k].order << '\n';
    converges = converges && order > fine[k].order - shortfall;
  }
  return converges ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace examples
