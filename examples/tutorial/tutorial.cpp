// The code of docs/tutorial.md. It finds the integral of |grad u|^2 over the unit cube in three
// ways, for u = x^2 + y z, and fails unless each gives 2.
#include <cmath>
#include <iostream>

#include <sumfact/sumfact.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Basis = sumfact::TensorBasis<double>;
using Vector = Kokkos::View<double*>;
using Indices = Kokkos::View<int**, Kokkos::LayoutRight>;

constexpr int cells = 8;  // Along each axis, with 3 nodes in each.
constexpr int side = 2 * cells + 1;
constexpr int elements = cells * cells * cells;
constexpr int unknowns = side * side * side;

// A cell is h wide and the reference element 2, so det J is (h / 2)^3 and J^-1 is 2 / h.
constexpr double metric = 0.5 / cells;

Indices number_nodes() {
  Indices indices("indices", elements, 27);
  Kokkos::parallel_for(
      elements, KOKKOS_LAMBDA(int e) {
        for (int node = 0; node < 27; ++node) {
          const int i = 2 * (e % cells) + node % 3;
          const int j = 2 * (e / cells % cells) + node / 3 % 3;
          const int k = 2 * (e / cells / cells) + node / 9;
          indices(e, node) = i + side * (j + side * k);
        }
      });
  return indices;
}

Vector sample_u() {
  Vector x("x", unknowns);
  Kokkos::parallel_for(
      unknowns, KOKKOS_LAMBDA(int n) {
        const int i = n % side;
        const int j = n / side % side;
        const int k = n / side / side;
        x(n) = (i * i + j * k) / (4.0 * cells * cells);
      });
  return x;
}

double with_verbs(const Exec& exec, const Basis& basis, const Indices& indices, const Vector& x) {
  const Kokkos::View<double**, Kokkos::LayoutRight> u("u", elements, basis.num_nodes());
  Kokkos::parallel_for(
      elements * 27, KOKKOS_LAMBDA(int n) { u(n / 27, n % 27) = x(indices(n / 27, n % 27)); });

  const int points = basis.num_points();
  const Kokkos::View<double***, Kokkos::LayoutRight> du("du", elements, 3, points);
  const Kokkos::View<double**, Kokkos::LayoutRight> w("w", elements, points);
  basis.grad(exec, u, du);
  basis.weights(exec, w);

  double energy = 0;
  Kokkos::parallel_reduce(
      elements,
      KOKKOS_LAMBDA(int e, double& sum) {
        for (int k = 0; k < 3 * points; ++k) {
          const double slope = du(e, k / points, k % points);
          sum += w(e, k % points) * metric * slope * slope;
        }
      },
      energy);
  return energy;
}

double with_teams(const Exec& exec, const Basis& basis, const Indices& indices, const Vector& x) {
  const sumfact::Evaluator<double, 3, sumfact::Sizes<3, 4>> evaluator(basis);
  Kokkos::TeamPolicy<Exec> policy(exec, elements, Kokkos::AUTO);
  policy.set_scratch_size(0, Kokkos::PerTeam(evaluator.scratch_bytes()));

  const Kokkos::View<double> energy("energy");
  Kokkos::parallel_for(
      policy, KOKKOS_LAMBDA(const Kokkos::TeamPolicy<Exec>::member_type& team) {
        const auto tiles = evaluator.tiles(team);
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, evaluator.num_nodes()),
                             [&](int n) { tiles.u[n] = x(indices(team.league_rank(), n)); });
        evaluator.grad(team, tiles.u, tiles.du, tiles.work);
        const int points = evaluator.num_points();
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 3 * points), [&](int k) {
          const double square = tiles.du[k] * tiles.du[k];
          Kokkos::atomic_add(&energy(), evaluator.weight(k % points) * metric * square);
        });
      });
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), energy)();
}

sumfact::Operator<double> poisson(const Exec& exec, const Basis& basis, const Indices& indices) {
  using Point = sumfact::Gradients<double, 3>;
  const sumfact::Evaluator<double, 3> rule(basis);
  const auto physics = KOKKOS_LAMBDA(int /*element*/, std::int64_t q, const Point& u, Point& v) {
    for (int d = 0; d < 3; ++d) {
      v.grad[0][d] = rule.weight(q) * metric * u.grad[0][d];
    }
  };
  const sumfact::Restriction<> restriction(exec, indices, unknowns);
  return sumfact::make_operator<Point, Point, sumfact::Sizes<3, 4>>(exec, basis, restriction,
                                                                    physics);
}

double with_operator(const Exec& exec, const sumfact::Operator<double>& a, const Vector& x) {
  const Vector y("y", unknowns);
  a.apply(exec, x, y);

  double energy = 0;
  Kokkos::parallel_reduce(
      unknowns, KOKKOS_LAMBDA(int n, double& sum) { sum += x(n) * y(n); }, energy);
  return energy;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const Basis basis(exec, 3, sumfact::lagrange({.nodes = 3, .points = 4}));

  const Indices indices = number_nodes();
  const Vector x = sample_u();
  bool right = true;
  for (const double energy :
       {with_verbs(exec, basis, indices, x), with_teams(exec, basis, indices, x),
        with_operator(exec, poisson(exec, basis, indices), x)}) {
    std::cout << "energy: " << energy << '\n';
    right = right && std::abs(energy - 2) < 1e-10;
  }

  const sumfact::Report report = sumfact::cross_check(exec, basis);
  std::cout << report << '\n';
  return right && report.passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
