// Solves Stokes's equations, -div grad u + grad p = f and div u = 0, with u = 0 on the boundary.
// The Taylor-Hood element has quadratic velocities and linear pressures, and one kernel applies
// both.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Strain = sumfact::Gradients<double, 2, 2>;
using Velocity = sumfact::Values<double, 2, 2>;
using Pressure = sumfact::Values<double, 2>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs, sumfact::Sizes;

/// Component `c` of the velocity, which is the curl of sin^2(pi x) sin^2(pi y) / pi.
KOKKOS_INLINE_FUNCTION double velocity_at(const double* x, int c) {
  return (1 - 2 * c) * (1 - cos(2 * pi * x[c])) / 2 * sin(2 * pi * x[1 - c]);
}

KOKKOS_INLINE_FUNCTION double pressure_at(const double* x) {
  return cos(pi * x[0]) * cos(pi * x[1]);
}

/// Component `c` of the f that has this solution.
KOKKOS_INLINE_FUNCTION double force_at(const double* x, int c) {
  return (1 - 2 * c) * 2 * pi * pi * (1 - 2 * cos(2 * pi * x[c])) * sin(2 * pi * x[1 - c]) -
         pi * sin(pi * x[c]) * cos(pi * x[1 - c]);
}

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square fine(cells, 2);
  const Square coarse(cells, 1);
  // Both fields have the same 4 x 4 points.
  const sumfact::TensorBasis<double> q2(exec, 2, sumfact::lagrange({.nodes = 3, .points = 4}));
  const sumfact::TensorBasis<double> q1(exec, 2, sumfact::lagrange({.nodes = 2, .points = 4}));
  const sumfact::Geometry<double, 2> mesh(exec, q2, fine.coordinates);
  const auto velocities = sumfact::Restriction<>(exec, fine.indices, fine.unknowns())
                              .constrained(exec, fine.on_boundary);
  const sumfact::Restriction<> pressures(exec, coarse.indices, coarse.unknowns());

  const auto strain = field<Strain, Sizes<3, 4>>(q2, velocities);
  const auto pressure = field<Pressure, Sizes<2, 4>>(q1, pressures);
  const auto stokes = make_operator(
      exec, mesh, inputs(strain, pressure), outputs(strain, pressure),
      KOKKOS_LAMBDA(const Site&, const Strain& u, const Pressure& p, Strain& v, Pressure& r) {
        const auto gradient = sumfact::as_tensor(u.grad);
        assign(v.grad, gradient - p.value[0] * sumfact::identity<double, 2>());
        r.value[0] = -trace(gradient);
      });
  std::cout << stokes.describe() << '\n';

  // The Krylov method has one vector, which holds the velocities and then the pressures.
  const auto split = [&](const Vector& x) {
    return std::tuple(Kokkos::View<double**>(x.data(), fine.unknowns(), 2),
                      Vector(x.data() + 2 * fine.unknowns(), coarse.unknowns()));
  };
  const Vector b("b", 2 * fine.unknowns() + coarse.unknowns());
  const auto velocity = field<Velocity>(q2, velocities);
  const auto load = make_operator(
      exec, mesh, inputs(), outputs(velocity), KOKKOS_LAMBDA(const Site& at, Velocity& v) {
        v = {{force_at(at.x, 0), force_at(at.x, 1)}};
      });
  load.apply(exec, std::tie(), std::get<0>(split(b)));
  const Vector x = solve(
      Matrix::symmetric,
      [&](const Vector& in, const Vector& out) { stokes.apply(exec, split(in), split(out)); }, b);

  // The equations fix the pressure only up to a constant, so its mean error is taken out.
  using Sums = sumfact::Tensor<double, 3>;
  const auto errors = make_operator(
      exec, mesh, inputs(velocity, pressure), outputs(sumfact::integral<Sums>()),
      KOKKOS_LAMBDA(const Site& at, const Velocity& u, const Pressure& p, Sums& sums) {
        const double du =
            hypot(u.value[0] - velocity_at(at.x, 0), u.value[1] - velocity_at(at.x, 1));
        const double dp = p.value[0] - pressure_at(at.x);
        sums = {du * du, dp * dp, dp};
      });
  const std::vector<double> sums = result_of(errors, split(x));
  return {{"velocity", std::sqrt(sums[0]), 3},
          {"pressure", std::sqrt(sums[1] - sums[2] * sums[2]), 2}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 8, examples::errors_with); }
