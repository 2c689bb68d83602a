// Solves -div grad u = 1 on a Gmsh mesh in 2D, with u = 0 on its boundary, and prints the integral
// of u. On a disk of radius 1/2 that is pi / 128.
//
//   mpiexec -n 2 poisson meshes/disk-tri3.msh
#include <sumfact/petsc.hpp>

namespace petsc = sumfact::petsc;
using sumfact::inputs, sumfact::outputs;
using Site = sumfact::Site<double, 2>;
using Value = sumfact::Values<double, 2>;
using Flux = sumfact::Gradients<double, 2>;

int solve(const std::string& file) {
  const petsc::Mesh mesh(PETSC_COMM_WORLD, file);
  const petsc::Space<2> space(mesh, {.degree = 3, .fixed = {{petsc::everywhere}}});
  const auto diffusion = KOKKOS_LAMBDA(const Site&, const Flux& u, Flux& v) { v = u; };
  const auto source = KOKKOS_LAMBDA(const Site&, Value& v) { v = {1}; };
  const auto identity = KOKKOS_LAMBDA(const Site&, const Value& u, double& sum) {
    sum = u.value[0];
  };

  const petsc::LinearSolver solver(space, [=](const petsc::Space<2>& level) {
    const auto u = level.field<Flux>();
    return make_operator(level.exec(), level.cells(), inputs(u), outputs(u), diffusion);
  });
  const auto u = space.field<Value>();
  const auto load =
      load_vector(space, make_operator(space.exec(), space.cells(), inputs(), outputs(u), source));
  const auto x = space.vector();
  space.fix(x, [](const sumfact::Tensor<double, 2>& /*position*/) { return 0.0; });
  if (const petsc::Convergence end = solver.solve(load, x); !end.converged) {
    throw petsc::Error(end.reason);
  }

  const auto total = make_operator(space.exec(), space.cells(), inputs(u),
                                   outputs(sumfact::integral<double>()), identity);
  petsc::check(PetscPrintf(mesh.comm(), "The integral of u is %.5f\n", space.totals(total, x)[0]));
  petsc::write_vtu("poisson.vtu", {{"u", space, x}});
  return 0;
}

int main(int argc, char** argv) {
  return petsc::run(argc, argv, [=] { return solve(argc > 1 ? argv[1] : "mesh.msh"); });
}
