// What the solvers here share: vectors, linear and nonlinear solves, and the study of convergence
// that each runs.
#pragma once

#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <stdexcept>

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

/// The entries of an operator's one output, which is an integral or a maximum.
template <class Inputs>
std::vector<double> result_of(const sumfact::Operator<double>& total, const Inputs& x) {
  const Vector y("y", total.output_sizes()[0].unknowns);
  total.apply(Exec(), x, y);
  return entries_of(y);
}

struct Subtract {
  Vector step;
  Vector x;

  KOKKOS_FUNCTION void operator()(int n) const { x(n) -= step(n); }
};

/// Takes x to a zero of the residual by Newton's method. `residual(r)` writes that at x,
/// and `jacobian` is as the `apply` of `solve`. Throws unless the residual falls quadratically.
template <class Residual, class Jacobian>
void newton(const Residual& residual, Matrix kind, const Jacobian& jacobian, const Vector& x) {
  constexpr double tolerance = 1e-10;
  const Vector r("r", x.size());
  std::vector<double> norms;
  while (norms.empty() || norms.back() > tolerance) {
    if (!norms.empty()) {
      const Vector dx = solve(kind, jacobian, r);
      Kokkos::parallel_for("newton", x.size(), Subtract{dx, x});
    }
    residual(r);
    const std::vector<double> entries = entries_of(r);
    norms.push_back(
        std::sqrt(std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.0)));
    std::cout << "step " << norms.size() - 1 << ": residual " << norms.back() << '\n';
    // An inexact Jacobian would lose a fixed share at each step, and soon miss this bound.
    const double last = norms[std::max<std::size_t>(norms.size(), 2) - 2];
    if (!(norms.back() <= 10 * last * last / norms[0] + tolerance) || norms.size() > 12) {
      throw std::runtime_error("the residual of Newton's method does not fall quadratically");
    }
  }
}

/// The size of an error, and the order at which it should fall.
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
    std::cout << fine[k].name << ": errors " << coarse[k].size << " and " << fine[k].size
              << ", order " << order << " of " << fine[k].order << '\n';
    converges = converges && order > fine[k].order - shortfall;
  }
  return converges ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace examples
