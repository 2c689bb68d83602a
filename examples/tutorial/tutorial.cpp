// The code of docs/tutorial.md. It sets up -div grad u = 1 on the unit cube, and fails unless some
// integrals that are known come out right.
#include <cmath>
#include <iostream>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*>;

constexpr int cells = 8;  // Along each axis, with 3 nodes in each.
constexpr int side = 2 * cells + 1;
constexpr int elements = cells * cells * cells;
constexpr int unknowns = side * side * side;

/// What your mesh library would give.
struct Cube {
  Kokkos::View<int**> indices{"indices", elements, 27};
  Kokkos::View<double***> coordinates{"coordinates", elements, 3, 27};
  Kokkos::View<bool*> on_boundary{"on_boundary", unknowns};
  Vector sample{"sample", unknowns};  // Of x^2 + y z, whose |grad|^2 has the integral 2.
};

Cube make_cube() {
  const Cube cube;
  Kokkos::parallel_for(
      elements, KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < 27; ++node) {
          const int at[] = {2 * (e % cells) + node % 3, 2 * (e / cells % cells) + node / 3 % 3,
                            2 * (e / cells / cells) + node / 9};
          cube.indices(e, node) = at[0] + side * (at[1] + side * at[2]);
          for (int d = 0; d < 3; ++d) {
            cube.coordinates(e, d, node) = at[d] / (side - 1.0);
          }
        }
      });
  Kokkos::parallel_for(
      unknowns, KOKKOS_LAMBDA(int n) {
        const int i = n % side;
        const int j = n / side % side;
        const int k = n / side / side;
        cube.on_boundary(n) = i % (side - 1) == 0 || j % (side - 1) == 0 || k % (side - 1) == 0;
        cube.sample(n) = (i * i + j * k) / (4.0 * cells * cells);
      });
  return cube;
}

double inner_product(const Vector& x, const Vector& y) {
  double result = 0;
  Kokkos::parallel_reduce(
      unknowns, KOKKOS_LAMBDA(int n, double& sum) { sum += x(n) * y(n); }, result);
  return result;
}

bool expect(const char* name, double value, double exact) {
  std::cout << name << ": " << value << '\n';
  return std::abs(value - exact) < 1e-10;
}

bool run(const Exec& exec, const Cube& cube) {
  const sumfact::TensorBasis<double> basis(exec, 3, sumfact::lagrange({.nodes = 3, .points = 4}));
  const sumfact::Restriction<> all(exec, cube.indices, unknowns);
  const sumfact::Geometry<double, 3> mesh(exec, basis, cube.coordinates);

  using Site = sumfact::Site<double, 3>;
  using Flux = sumfact::Gradients<double, 3>;
  const auto flux = sumfact::field<Flux, sumfact::Sizes<3, 4>>(basis, all);
  const sumfact::Operator<double> laplace = sumfact::make_operator(
      exec, mesh, sumfact::inputs(flux), sumfact::outputs(flux),
      KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; });

  const Vector y("y", unknowns);
  laplace.apply(exec, cube.sample, y);
  bool right = expect("x A x", inner_product(cube.sample, y), 2);

  using Value = sumfact::Values<double, 3>;
  const sumfact::Restriction<> inner = all.constrained(exec, cube.on_boundary);
  const auto load = sumfact::make_operator(
      exec, mesh, sumfact::inputs(), sumfact::outputs(sumfact::field<Value>(basis, inner)),
      KOKKOS_LAMBDA(const Site&, Value& v) { v.value[0] = 1; });
  const Vector b("b", unknowns);
  load.apply(exec, std::tie(), b);

  // A quadratic function on the boundary has a sixth of its cell's width along each axis.
  Kokkos::deep_copy(y, 1);
  right &= expect("load", inner_product(b, y), std::pow(1 - 2.0 / 6 / cells, 3));

  const auto energy = sumfact::make_operator(
      exec, mesh, sumfact::inputs(flux), sumfact::outputs(sumfact::integral<double>()),
      KOKKOS_LAMBDA(const Site&, const Flux& u, double& sum) {
        const auto gradient = sumfact::as_tensor(u.grad);
        sum = dot(gradient, gradient);
      });
  const Vector total("total", 1);
  energy.apply(exec, cube.sample, total);
  right &= expect("energy", Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), total)(0), 2);

  std::cout << laplace.describe() << '\n';
  const sumfact::Report report = sumfact::cross_check(exec, laplace);
  std::cout << report << '\n';

  const Kokkos::View<double**, Kokkos::LayoutRight> u("u", elements, basis.num_nodes());
  const Kokkos::View<double***, Kokkos::LayoutRight> du("du", elements, 3, basis.num_points());
  all.gather(exec, cube.sample, u);
  basis.grad(exec, u, du);

  // A cell is 1 / cells wide, and the reference element 2.
  const auto slopes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), du);
  const double x = (basis.axis(0).points()[0] + 1) / 2 / cells;
  return expect("slope", 2 * cells * slopes(0, 0, 0), 2 * x) && right && report.passed();
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run(Exec(), make_cube()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
