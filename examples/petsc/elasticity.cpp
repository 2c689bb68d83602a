// Linear elasticity on any mesh, with a plane wave as its solution.
#include "elasticity.hpp"

namespace examples {
namespace petsc = sumfact::petsc;
using petsc::Space, sumfact::Site, sumfact::Tensor, sumfact::inputs, sumfact::outputs;
constexpr double lambda = 1.5, mu = 1;

template <int D>
Outcome solve(const petsc::Mesh& mesh, int degree, const std::string& output) {
  using U = sumfact::Values<double, D, D>;
  using G = sumfact::Gradients<double, D, D>;
  Tensor<double, D> k, a;  // The solution is a sin(k . x + 1).
  for (int i = 0; i < D; ++i) {
    k[i] = 3 - i, a[i] = 1 + i;
  }
  const auto exact = KOKKOS_LAMBDA(const Tensor<double, D>& x) { return sin(dot(k, x) + 1) * a; };
  const auto hooke = KOKKOS_LAMBDA(const Site<double, D>&, const G& u, G& v) {
    const auto strain = sym(sumfact::as_tensor(u.grad));
    assign(v.grad, 2 * mu * strain + lambda * trace(strain) * sumfact::identity<double, D>());
  };
  const auto force = KOKKOS_LAMBDA(const Site<double, D>& at, U& v) {
    const auto u = exact(sumfact::as_tensor(at.x));
    assign(v.value, mu * dot(k, k) * u + (lambda + mu) * dot(k, u) * k);
  };
  const auto miss = KOKKOS_LAMBDA(const Site<double, D>& at, const U& u, Tensor<double, 2>& sums) {
    sums = {1, pow(norm(sumfact::as_tensor(u.value) - exact(sumfact::as_tensor(at.x))), 2)};
  };

  const double start = MPI_Wtime();
  const Space<D> space(mesh, {.degree = degree, .components = D, .fixed = {{petsc::everywhere}}});
  const petsc::LinearSolver solver(space, [&](const Space<D>& level) {
    const auto u = level.template field<G, sumfact::SizeRange<2, 7>>();
    return make_operator(level.exec(), level.cells(), inputs(u), outputs(u), hooke);
  });
  petsc::check(KSPSetTolerances(solver.ksp(), 1e-12, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  show_progress(solver.ksp());
  const auto load = load_vector(space, make_operator(space.exec(), space.cells(), inputs(),
                                                     outputs(space.template field<U>()), force));
  const auto x = space.vector();
  space.fix(x, exact);
  const double ready = MPI_Wtime();
  const petsc::Convergence end = solver.solve(load, x);
  const double done = MPI_Wtime();

  // Five points on an axis give the exact volume of a cubic cell.
  const Space<D> fine(mesh, {.degree = degree, .components = D, .points = std::max(5, degree + 2)});
  const auto errors = make_operator(fine.exec(), fine.cells(), inputs(fine.template field<U>()),
                                    outputs(sumfact::integral<Tensor<double, 2>>()), miss);
  const std::vector<double> sums = fine.totals(errors, x);  // The volume, and the squared error.
  if (end.converged && !output.empty()) {
    petsc::write_vtu(output, {{"displacement", space, x}});
  }
  return {space.size(), sums[0], sqrt(sums[1]), end, ready - start, done - ready};
}

Outcome solve_elasticity(const petsc::Mesh& mesh, int degree, const std::string& output) {
  return mesh.dim() == 2 ? solve<2>(mesh, degree, output) : solve<3>(mesh, degree, output);
}
}  // namespace examples
