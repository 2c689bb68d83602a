// The Euler equations of an ideal gas by an explicit discontinuous Galerkin method, on a curved and
// periodic mesh. A wind carries a wave of density along. Mass, momentum and energy are kept to
// rounding.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Gas = sumfact::Values<double, 2, 4>;  // Density, momentum and energy.
using Fluxes = sumfact::Gradients<double, 2, 4>;
using State = sumfact::Tensor<double, 4>;
using Sizes =
    sumfact::Sizes<4, 4>;  // With as many points as nodes, the inverse mass is one kernel.
using Field = Kokkos::View<double**>;
using sumfact::as_tensor, sumfact::field, sumfact::inputs, sumfact::outputs, sumfact::Sides;

constexpr double heat_ratio = 1.4;
constexpr double end_time = 0.1;

KOKKOS_INLINE_FUNCTION State solution(const Site& at, double t) {
  const double density = 1 + sin(2 * pi * (at.x[0] + at.x[1] - 1.5 * t)) / 5;
  return {density, density, density / 2, 1 / (heat_ratio - 1) + 0.625 * density};
}

struct Flow {
  KOKKOS_FUNCTION explicit Flow(const Gas& u) {
    const sumfact::Tensor<double, 2> velocity{u.value[1] / u.value[0], u.value[2] / u.value[0]};
    const double pressure =
        (heat_ratio - 1) * (u.value[3] - u.value[0] * dot(velocity, velocity) / 2);
    flux = outer(as_tensor(u.value), velocity) +
           pressure * sumfact::Tensor<double, 4, 2>{{{0, 0}, {1, 0}, {0, 1}, velocity}};
    speed = norm(velocity) + sqrt(heat_ratio * pressure / u.value[0]);
  }

  sumfact::Tensor<double, 4, 2> flux;
  double speed;  ///< Of its fastest wave.
};

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, Sizes::nodes - 1);
  const sumfact::TensorBasis<double> basis(
      exec, 2, sumfact::lagrange({.nodes = Sizes::nodes, .points = Sizes::points}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const sumfact::Restriction<> own = square.own_unknowns();
  const auto gas = field<Gas, Sizes>(basis, own);
  const sumfact::InverseMass<double> inverse_mass(exec, mesh, basis, own);

  const auto in_cells = make_operator(
      exec, mesh, inputs(gas), outputs(field<Fluxes, Sizes>(basis, own)),
      KOKKOS_LAMBDA(const Site&, const Gas& u, Fluxes& v) { assign(v.grad, Flow(u).flux); });
  const auto lax_friedrichs = make_operator(
      exec, mesh.interior(exec, square.pairs(Square::Ends::periodic)), inputs(gas), outputs(gas),
      KOKKOS_LAMBDA(const Site& at, const Sides<Gas>& u, Sides<Gas>& v) {
        const Flow minus(u.minus);
        const Flow plus(u.plus);
        const State jump = as_tensor(u.minus.value) - as_tensor(u.plus.value);
        const State across = ((minus.flux + plus.flux) * as_tensor(at.normal) +
                              fmax(minus.speed, plus.speed) * jump) /
                             2;
        assign(v.minus.value, -across);
        assign(v.plus.value, across);
      });
  const sumfact::Operator<double> rate = in_cells + lax_friedrichs;
  const auto fastest = make_operator(
      exec, mesh, inputs(gas), outputs(sumfact::maximum<double>()),
      KOKKOS_LAMBDA(const Site& at, const Gas& u, double& most) {
        most = Flow(u).speed * norm(as_tensor(at.inverse_jacobian));
      });
  const auto contents = make_operator(
      exec, mesh, inputs(gas), outputs(sumfact::integral<State>()),
      KOKKOS_LAMBDA(const Site&, const Gas& u, State& sum) { sum = as_tensor(u.value); });

  const Field u("u", own.num_unknowns(), 4);
  const Field stage("stage", own.num_unknowns(), 4);
  const Field weak("weak", own.num_unknowns(), 4);
  make_operator(
      exec, mesh, inputs(), outputs(gas),
      KOKKOS_LAMBDA(const Site& at, Gas& v) { assign(v.value, solution(at, 0)); })
      .apply(exec, std::tie(), weak);
  inverse_mass.apply(exec, weak, u);
  const std::vector<double> at_first = result_of(contents, u);

  // This Runge-Kutta method keeps one stage. It has order 4 for a linear flow, such as this wave.
  for (double left = end_time; left > 0;) {
    const double dt = std::min(left, 2 / result_of(fastest, u)[0] / (Sizes::nodes * Sizes::nodes));
    left -= dt;
    for (int k = 4; k > 0; --k) {
      rate.apply(exec, k == 4 ? u : stage, weak);
      inverse_mass.apply(exec, weak, stage);
      Kokkos::parallel_for(
          "stage", u.size(), KOKKOS_LAMBDA(int n) {
            (k == 1 ? u : stage).data()[n] = u.data()[n] + dt / k * stage.data()[n];
          });
    }
  }
  const std::vector<double> at_last = result_of(contents, u);
  for (int c = 0; c < 4; ++c) {
    if (!(std::abs(at_last[c] - at_first[c]) < 1e-13)) {
      throw std::runtime_error("mass, momentum or energy has not been kept");
    }
  }
  const auto squared_error = make_operator(
      exec, mesh, inputs(gas), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Gas& found, double& sum) {
        sum = pow(norm(as_tensor(found.value) - solution(at, end_time)), 2);
      });
  return {{"gas", std::sqrt(result_of(squared_error, u)[0]), Sizes::nodes}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 8, examples::errors_with); }
