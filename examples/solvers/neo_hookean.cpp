// A neo-Hookean solid in plane strain, by Newton's method. It is clamped on the left, and has a
// body force and a traction on its other sides that give it a known, large displacement.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Displacement = sumfact::Values<double, 2, 2>;
using Force = sumfact::Tensor<double, 2>;
using Sizes = sumfact::Sizes<4, 5>;
template <class T>
using Strain = sumfact::Gradients<T, 2, 2>;
using sumfact::as_tensor, sumfact::field, sumfact::inputs, sumfact::outputs, sumfact::Tensor;

/// The first Piola-Kirchhoff stress, for the gradient of a displacement.
template <class T>
KOKKOS_FUNCTION Tensor<T, 2, 2> stress(const Tensor<T, 2, 2>& gradient) {
  constexpr double mu = 1;
  constexpr double lambda = 2;
  const auto f = sumfact::identity<double, 2>() + gradient;
  return mu * f + (lambda * log(det(f)) - mu) * transpose(inverse(f));
}

/// `T` is double in the residual, and a Dual in its Jacobian.
struct NeoHookean {
  template <class T>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Strain<T>& u, Strain<T>& v) const {
    assign(v.grad, stress(as_tensor(u.grad)));
  }
};

KOKKOS_INLINE_FUNCTION Force solution(double x, double y) { return sin(x) / 4 * Force{cos(y), y}; }

/// Its stress. With Duals for x and y, this gives the derivatives for the body force too.
template <class T>
KOKKOS_FUNCTION Tensor<T, 2, 2> exact_stress(T x, T y) {
  return stress(Tensor<T, 2, 2>{{{cos(x) * cos(y), -sin(x) * sin(y)}, {cos(x) * y, sin(x)}}} / 4);
}

/// Subtracts the load from a residual, and sums it. In a cell it is minus the divergence of the
/// stress.
struct Load {
  KOKKOS_FUNCTION void operator()(const Site& at, Displacement& v, Force& total) const {
    using Dual = sumfact::Dual<double>;
    const auto by_x = exact_stress<Dual>({at.x[0], 1}, at.x[1]);
    const auto by_y = exact_stress<Dual>(at.x[0], {at.x[1], 1});
    total = at.face < 0
                ? -Force{by_x[0][0].slope + by_y[0][1].slope, by_x[1][0].slope + by_y[1][1].slope}
                : exact_stress(at.x[0], at.x[1]) * as_tensor(at.normal);
    assign(v.value, -total);
  }
};

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, Sizes::nodes - 1);
  const sumfact::TensorBasis<double> basis(
      exec, 2, sumfact::lagrange({.nodes = Sizes::nodes, .points = Sizes::points}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const OnHost<bool*> is_clamped("is_clamped", square.unknowns());
  for (int unknown = 0; unknown < square.unknowns(); unknown += square.side) {
    is_clamped(unknown) = true;
  }
  const auto free =
      sumfact::Restriction<>(exec, square.indices, square.unknowns()).constrained(exec, is_clamped);
  const auto strain = field<Strain<double>, Sizes>(basis, free);
  const auto displacement = field<Displacement>(basis, free);

  // The Krylov method has flat vectors, and the operators see them as (unknown, comp).
  const auto by_component = [&](const Vector& v) {
    return Kokkos::View<double**>(v.data(), square.unknowns(), 2);
  };
  const Vector x("x", 2 * square.unknowns());
  const auto internal = make_operator(exec, mesh, inputs(strain), outputs(strain), NeoHookean{});
  const auto jacobian = make_operator(exec, mesh, inputs(linearized(strain, by_component(x))),
                                      outputs(strain), NeoHookean{});
  const auto loaded = outputs(displacement, sumfact::integral<Force>());
  const auto load = make_operator(exec, mesh, inputs(), loaded, Load{}) +
                    make_operator(exec, mesh.boundary(exec, square.outer_sides({1, 2, 3})),
                                  inputs(), loaded, Load{});
  const Vector total("total", 2);
  const auto residual = [&](const Vector& r) {
    load.apply(exec, std::tie(), std::tuple(by_component(r), total));
    internal.apply(exec, by_component(x), by_component(r), sumfact::Update::add);
  };
  newton(
      residual, Matrix::symmetric,
      [&](const Vector& in, const Vector& out) {
        jacobian.apply(exec, by_component(in), by_component(out));
      },
      x);

  // The force of the clamp must balance the load.
  const auto reaction = make_operator(
      exec, mesh.boundary(exec, square.outer_sides({0})), inputs(strain),
      outputs(sumfact::integral<Force>()),
      KOKKOS_LAMBDA(const Site& at, const Strain<double>& u, Force& sum) {
        sum = stress(as_tensor(u.grad)) * as_tensor(at.normal);
      });
  reaction.apply(exec, by_component(x), total, sumfact::Update::add);
  const auto squared_error = make_operator(
      exec, mesh, inputs(displacement), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Displacement& u, double& sum) {
        sum = pow(norm(as_tensor(u.value) - solution(at.x[0], at.x[1])), 2);
      });
  const std::vector<double> imbalance = entries_of(total);
  return {{"displacement", std::sqrt(result_of(squared_error, by_component(x))[0]), Sizes::nodes},
          {"reaction", std::hypot(imbalance[0], imbalance[1]), Sizes::nodes - 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
