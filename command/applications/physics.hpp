// The physics of five applications. `sumfact check` and `sumfact bench` run them, the benchmarks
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

template <int Dim>
struct Elasticity {
  using Point = Gradients<double, Dim, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/, const Point& u, Point& v) const {
    const auto strain = sym(as_tensor(u.grad));
    assign(v.grad, 1.6 * strain + 1.2 * trace(strain) * identity<double, Dim>());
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
