// A neo-Hookean solid from a Gmsh file, by Newton's method on any number of ranks. The surface
// "clamped" is held, and a pressure acts on "loaded". It fails unless the clamp bears that load.
//
//   mpiexec -n 2 hyperelastic meshes/block-tet2.msh solid.vtu -snes_monitor
#include <sumfact/petsc.hpp>

namespace petsc = sumfact::petsc;
using sumfact::inputs, sumfact::outputs, sumfact::integral;
using Site = sumfact::Site<double, 3>;
using Force = sumfact::Tensor<double, 3>;
using Displacement = sumfact::Values<double, 3, 3>;
template <class T>
using Strain = sumfact::Gradients<T, 3, 3>;

/// `T` is double in the residual, and a Dual in its Jacobian.
struct NeoHookean {
  double mu = 1;
  double lambda = 2;

  template <class T>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Strain<T>& u, Strain<T>& v) const {
    const auto f = sumfact::identity<double, 3>() + sumfact::as_tensor(u.grad);
    assign(v.grad, mu * f + (lambda * log(det(f)) - mu) * transpose(inverse(f)));
  }
};

/// A pressure that rises with y, as that of a liquid does with depth, on the undeformed wall.
struct Pressure {
  KOKKOS_FUNCTION void operator()(const Site& at, Force& total) const {
    total = -0.2 * at.x[1] * sumfact::as_tensor(at.normal);
  }

  KOKKOS_FUNCTION void operator()(const Site& at, Displacement& v) const {
    Force traction;
    (*this)(at, traction);
    assign(v.value, traction);
  }
};

/// The work of the stress against a field that is 1 on the clamp and 0 elsewhere is the force
/// there.
struct Reaction {
  KOKKOS_FUNCTION void operator()(const Site& at, const Strain<double>& u,
                                  const sumfact::Gradients<double, 3>& clamp, Force& total) const {
    Strain<double> stress;
    NeoHookean{}(at, u, stress);
    total = sumfact::as_tensor(stress.grad) * sumfact::as_tensor(clamp.grad[0]);
  }
};

int solve(const std::string& file, const std::string& output) {
  const petsc::Mesh mesh(PETSC_COMM_WORLD, file);
  const petsc::Space<3> space(mesh, {.degree = 2, .components = 3, .fixed = {{"clamped"}}});
  const auto& exec = space.exec();
  const auto u = space.field<Strain<double>>();
  const auto wall = space.boundary("loaded");
  const auto load = load_vector(
      space, make_operator(exec, wall, inputs(), outputs(space.field<Displacement>()), Pressure{}));

  const petsc::State state(space);
  const auto jacobian = [=](const petsc::Space<3>& level) {
    const auto w = level.field<Strain<double>>();
    return make_operator(exec, level.cells(), inputs(linearized(w, state.on(level))), outputs(w),
                         NeoHookean{});
  };
  const auto residual = make_operator(exec, space.cells(), inputs(u), outputs(u), NeoHookean{});
  const petsc::NewtonSolver newton(space, residual, state, jacobian);
  const auto x = space.vector();
  const petsc::Convergence end = newton.solve(load, x);

  const petsc::Space<3> scalars(mesh, {.degree = 2, .fixed = {{"clamped"}}});
  const auto one_on_clamp = scalars.vector();
  scalars.fix(one_on_clamp, [](const auto& /*x*/) { return 1; });
  const petsc::State clamp(scalars);
  clamp.set(one_on_clamp);
  const auto test = frozen(scalars.field<sumfact::Gradients<double, 3>>(), clamp.on(scalars));
  const auto held = space.totals(
      make_operator(exec, space.cells(), inputs(u, test), outputs(integral<Force>()), Reaction{}),
      x);
  const auto applied =
      space.totals(make_operator(exec, wall, inputs(), outputs(integral<Force>()), Pressure{}));
  const Force total{applied[0], applied[1], applied[2]};
  const double imbalance = norm(total + Force{held[0], held[1], held[2]}) / norm(total);
  petsc::check(PetscPrintf(mesh.comm(),
                           "%d steps and %d iterations. The load is (%g, %g, %g), and the reaction "
                           "misses it by %.1e of that.\n",
                           end.steps, end.iterations, total[0], total[1], total[2], imbalance));
  if (!end.converged || !(imbalance < 1e-6)) {
    throw petsc::Error("The solid is not in balance.");
  }
  if (!output.empty()) {
    petsc::write_vtu(output, {{"displacement", space, x}});
  }
  return 0;
}

int main(int argc, char** argv) {
  return petsc::run(argc, argv, [=] {
    if (argc < 2) {
      throw petsc::Error("usage: hyperelastic MESH [OUTPUT] [PETSC_OPTIONS]");
    }
    return solve(argv[1], argc > 2 && argv[2][0] != '-' ? argv[2] : "");
  });
}
