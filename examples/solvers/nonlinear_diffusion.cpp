// Solves -div((1 + u^2) grad u) = f by Newton's method, with u = sin(2 x + y) on the boundary.
#include "square.hpp"

namespace examples {

using Site = sumfact::Site<double, 2>;
using Value = sumfact::Values<double, 2>;
template <class T>
using Both = sumfact::ValuesAndGradients<T, 2>;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

constexpr int degree = 3;
using Sizes = sumfact::Sizes<degree + 1, degree + 2>;

KOKKOS_INLINE_FUNCTION double solution(const double* x) { return sin(2 * x[0] + x[1]); }

/// The f that has this solution.
KOKKOS_INLINE_FUNCTION double source(const double* x) {
  const double u = solution(x);
  return 5 * u * (3 * u * u - 1);
}

/// `T` is double in the residual, and a Dual in its Jacobian.
struct Diffusion {
  template <class T>
  KOKKOS_FUNCTION void operator()(const Site& at, const Both<T>& u, Both<T>& v) const {
    v.value[0] = -source(at.x);
    assign(v.grad, (1 + u.value[0] * u.value[0]) * sumfact::as_tensor(u.grad));
  }
};

std::vector<Error> errors_with(int cells) {
  const Exec exec;
  const Square square(cells, degree);
  const sumfact::TensorBasis<double> basis(
      exec, 2, sumfact::lagrange({.nodes = Sizes::nodes, .points = Sizes::points}));
  const sumfact::Geometry<double, 2> mesh(exec, basis, square.coordinates);
  const sumfact::Restriction<> all(exec, square.indices, square.unknowns());
  const sumfact::Restriction<> inner = all.constrained(exec, square.on_boundary);

  // The first guess has the boundary's values, and no step of Newton's changes those.
  std::vector<double> exact(square.unknowns());
  for (int unknown = 0; unknown < square.unknowns(); ++unknown) {
    exact[unknown] = solution(&square.positions(unknown, 0));
  }
  const Vector x("x", square.unknowns());
  inner.copy_constrained(exec, vector_of(exact), x);

  // The residual reads the boundary's values, and has no equations for them.
  const auto state = field<Both<double>, Sizes>(basis, all);
  const auto change = field<Both<double>, Sizes>(basis, inner);
  const auto residual = make_operator(exec, mesh, inputs(state), outputs(change), Diffusion{});
  const auto jacobian =
      make_operator(exec, mesh, inputs(linearized(change, x)), outputs(change), Diffusion{});
  newton([&](const Vector& r) { residual.apply(exec, x, r); }, Matrix::unsymmetric,
         [&](const Vector& in, const Vector& out) { jacobian.apply(exec, in, out); }, x);

  const auto squared_error = make_operator(
      exec, mesh, inputs(field<Value>(basis, all)), outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site& at, const Value& u, double& sum) {
        sum = pow(u.value[0] - solution(at.x), 2);
      });
  return {{"u", std::sqrt(result_of(squared_error, x)[0]), degree + 1}};
}

}  // namespace examples

int main(int argc, char** argv) { return examples::study(argc, argv, 4, examples::errors_with); }
