// The physics of some applications. `sumfact check` and `sumfact bench` run them, the benchmarks
// time them, and AMD's budgets are checked on them.
#pragma once

#include <Kokkos_Core.hpp>

#include <sumfact/fusion.hpp>
#include <sumfact/tensor.hpp>

namespace sumfact::command {

template <int Dim>
struct Poisson {
  using Point = Gradients<double, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

/// The same on the reference element, from the symmetric matrix dx J^-1 J^-T in point data.
template <int Dim>
struct PoissonOfPointData {
  using Point = Gradients<double, Dim>;
  using Factors = Tensor<double, Dim*(Dim + 1) / 2>;

  /// The diagonal comes first, as in Voigt's order.
  KOKKOS_FUNCTION static constexpr int place(int a, int b) {
    return a == b ? a : 3 * (Dim - 1) - a - b;
  }

  /// Writes them, as an operator on a Geometry.
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, Factors& factors) const {
    const auto inverse = as_tensor(at.inverse_jacobian);
    detail::each_index<Dim * Dim>([&](int k) {
      factors[place(k / Dim, k % Dim)] = at.dx * dot(inverse[k / Dim], inverse[k % Dim]);
    });
  }

  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Point& u, const Factors& factors,
                                  Point& v) const {
    const auto matrix =
        detail::tabulate<Dim, Dim>([&](int a, int b) { return factors[place(a, b)]; });
    assign(v.grad[0], matrix * as_tensor(u.grad[0]));
  }
};

template <int Dim>
struct Elasticity {
  using Point = Gradients<double, Dim, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Point& u, Point& v) const {
    const auto strain = sym(as_tensor(u.grad));
    assign(v.grad, 1.6 * strain + 1.2 * trace(strain) * identity<double, Dim>());
  }
};

/// `T` is double in the residual, and a Dual in its Jacobian.
template <int Dim>
struct NeoHookean {
  double mu = 1;
  double lambda = 2;

  template <class T>
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Gradients<T, Dim, Dim>& u,
                                  Gradients<T, Dim, Dim>& v) const {
    const auto f = identity<double, Dim>() + as_tensor(u.grad);
    assign(v.grad, mu * f + (lambda * log(det(f)) - mu) * transpose(inverse(f)));
  }
};

template <int Dim>
struct Stokes {
  using Velocity = Gradients<double, Dim, Dim>;
  using Pressure = Values<double, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Velocity& u,
                                  const Pressure& p, Velocity& v, Pressure& r) const {
    assign(v.grad, as_tensor(u.grad) - p.value[0] * identity<double, Dim>());
    r.value[0] = -trace(as_tensor(u.grad));
  }
};

/// With the mass term that makes it definite.
template <int Dim>
struct CurlCurl {
  using Point = VectorsAndCurls<double, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

/// The Euler equations of an ideal gas, with a Lax-Friedrichs flux of a fixed speed.
template <int Dim>
struct Euler {
  using State = Values<double, Dim, Dim + 2>;  ///< Density, momentum and energy.
  using Fluxes = Gradients<double, Dim, Dim + 2>;

  KOKKOS_FUNCTION static Tensor<double, Dim + 2, Dim> flux(const State& u) {
    Tensor<double, Dim> momentum;
    for (int i = 0; i < Dim; ++i) {
      momentum[i] = u.value[1 + i];
    }
    const auto velocity = 1 / u.value[0] * momentum;
    const double pressure = 0.4 * (u.value[Dim + 1] - dot(momentum, velocity) / 2);
    auto all = outer(as_tensor(u.value), velocity);
    for (int i = 0; i < Dim; ++i) {
      all[1 + i][i] += pressure;
    }
    all[Dim + 1] += pressure * velocity;
    return all;
  }

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const State& u,
                                  Fluxes& v) const {
    assign(v.grad, flux(u));
  }

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Sides<State>& u,
                                  Sides<State>& v) const {
    const auto across = (flux(u.minus) + flux(u.plus)) * as_tensor(at.normal) / 2 +
                        2 * (as_tensor(u.minus.value) - as_tensor(u.plus.value));
    assign(v.minus.value, -across);
    assign(v.plus.value, across);
  }
};

}  // namespace sumfact::command
