// Operators on Vecs, their matrices, and the solvers.
#include "support.hpp"

namespace sumfact::tests::petsc_test {
namespace {

template <int Dim>
double wave(const Tensor<double, Dim>& x) {
  return std::sin(3 * x[0] + 1) * std::cos(2 * x[1] - x[Dim - 1]);
}

/// The symmetric interior penalty method for the Laplacian, with u = 0 on the boundary.
template <int Dim>
struct Penalty {
  using Point = ValuesAndGradients<double, Dim>;
  using At = Site<double, Dim>;

  KOKKOS_FUNCTION static void flux(const At& at, double jump, double mean, double share, Point& v) {
    v.value[0] = 200 * jump - mean;
    assign(v.grad[0], -share * jump * as_tensor(at.normal));
  }

  KOKKOS_FUNCTION static double slope(const At& at, const Point& u) {
    return sumfact::dot(as_tensor(u.grad[0]), as_tensor(at.normal));
  }

  KOKKOS_FUNCTION void operator()(const At& at, const Point& u, Point& v) const {
    at.face < 0 ? void(v = u) : flux(at, u.value[0], slope(at, u), 1, v);
  }

  KOKKOS_FUNCTION void operator()(const At& at, const Sides<Point>& u, Sides<Point>& v) const {
    flux(at, u.minus.value[0] - u.plus.value[0], (slope(at, u.minus) + slope(at, u.plus)) / 2, 0.5,
         v.minus);
    v.plus = v.minus;
    v.plus.value[0] *= -1;
  }
};

template <int Dim>
Operator<double> penalty_on(const petsc::Space<Dim>& space) {
  const auto u = space.template field<typename Penalty<Dim>::Point>();
  const auto on = [&](const auto& domain) {
    return make_operator(space.exec(), domain, inputs(u), outputs(u), Penalty<Dim>{});
  };
  return on(space.cells()) + on(space.interior()) + on(space.boundary());
}

/// The norms of A x and of A A x. The second has jumps on every face.
template <int Dim>
std::array<double, 2> penalty_norms(const std::string& name, MPI_Comm comm) {
  // The points of a triangle's rule are symmetric, so it does not matter which side is the first.
  const petsc::Space<Dim> space(read(name, comm),
                                {.degree = 2, .continuity = petsc::Continuity::discontinuous});
  const petsc::Matrix a(space, penalty_on(space));
  const auto once = product(a, space.interpolate(wave<Dim>));
  const auto twice = product(a, once);
  return {std::sqrt(dot(once, once)), std::sqrt(dot(twice, twice))};
}

template <int Dim>
void expect_as_on_one_rank(const std::string& name) {
  const auto alone = penalty_norms<Dim>(name, PETSC_COMM_SELF);
  const auto shared = penalty_norms<Dim>(name, PETSC_COMM_WORLD);
  EXPECT_NEAR(shared[0] / alone[0], 1, 1e-12) << name;
  EXPECT_NEAR(shared[1] / alone[1], 1, 1e-12) << name;
}

TEST(Discontinuous, OperatorsGiveWhatTheyDoOnOneRank) {
  expect_as_on_one_rank<2>("disk-quad2");
  expect_as_on_one_rank<2>("disk-tri3");
  expect_as_on_one_rank<3>("cylinder-hex2");
  expect_as_on_one_rank<3>("block-tet2");
}

void expect_like_assembled(const petsc::AnySpace& space, const Operator<double>& op) {
  const petsc::Matrix shell(space, op);
  const petsc::Matrix assembled(space, op, petsc::Storage::assembled);
  const auto x = space.vector();
  const auto y = space.vector();
  check(VecSetRandom(x, nullptr));
  const auto expected = product(assembled, x);
  EXPECT_LT(distance(product(shell, x), expected), 1e-13 * std::sqrt(dot(expected, expected)));
  check(MatGetDiagonal(shell, x));
  check(MatGetDiagonal(assembled, y));
  EXPECT_LT(distance(x, y), 1e-13 * std::sqrt(dot(y, y)));
  const PetscScalar* blocks[2] = {};
  PetscInt rows = 0;
  check(MatInvertBlockDiagonal(shell, &blocks[0]));
  check(MatInvertBlockDiagonal(assembled, &blocks[1]));
  check(VecGetLocalSize(x, &rows));
  const auto entries = [&](int k) {
    return std::vector(blocks[k], blocks[k] + rows * space.options().components);
  };
  EXPECT_THAT(entries(0), testing::Pointwise(testing::DoubleNear(1e-11), entries(1)));
}

TEST(Matrices, AShellHasTheProductsAndDiagonalsOfTheAssembledOne) {
  const petsc::Space<2> solid(
      read("disk-quad2"), {.degree = 3, .components = 2, .fixed = {{"clamped"}, {"loaded", {1}}}});
  expect_like_assembled(solid, helmholtz<2>(solid));
  const petsc::Space<2> broken(read("disk-tri3"),
                               {.degree = 2, .continuity = petsc::Continuity::discontinuous});
  expect_like_assembled(broken, penalty_on(broken));
}

struct Ignore {
  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Values<double, 2>& /*u*/,
                                  Values<double, 2>& /*v*/) const {}
};

struct Divergence {
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& /*at*/, const Gradients<double, 2, 2>& u,
                                  Values<double, 2>& q) const {
    q.value[0] = trace(as_tensor(u.grad));
  }
};

TEST(Matrices, GoFromOneSpaceToAnotherAndOnlyAResidualReadsFixedEntries) {
  const petsc::Mesh mesh = read("disk-quad2");
  const petsc::Space<2> velocity(mesh,
                                 {.degree = 2, .components = 2, .fixed = {{petsc::everywhere}}});
  const petsc::Space<2> pressure(mesh, {.degree = 1, .points = 4});
  const auto op = make_operator(velocity.exec(), velocity.cells(),
                                inputs(velocity.field<Gradients<double, 2, 2>>()),
                                outputs(pressure.field<Values<double, 2>>()), Divergence{});
  const auto x = velocity.interpolate([](const Tensor<double, 2>& at) { return at; });
  const auto ones = pressure.interpolate([](const auto& /*x*/) { return 1; });
  const auto y = pressure.vector();
  petsc::Residual(pressure, velocity, op).apply(x, y);
  EXPECT_NEAR(dot(y, ones), 2 * measure(pressure, pressure.cells()), 1e-13);
  const auto masked = product(petsc::Matrix(pressure, velocity, op), x);
  EXPECT_NEAR(dot(masked, ones), 0, 1e-13);
  EXPECT_LT(distance(masked,
                     product(petsc::Matrix(pressure, velocity, op, petsc::Storage::assembled), x)),
            1e-13);

  EXPECT_ERROR(petsc::Matrix(velocity, op), "expected output 0 to be a field of the very space");
  EXPECT_ERROR(pressure.totals(op, x), "no field among its outputs");
  EXPECT_ERROR(load_vector(pressure, helmholtz(pressure)), "no input");
  const auto p = pressure.field<Values<double, 2>>();
  EXPECT_ERROR(
      petsc::Matrix(pressure, make_operator(pressure.exec(), inputs(p), outputs(p), Ignore{})),
      "the cells, the boundary or the interior");
}

/// -div((1 + u^2) grad u), which u = x solves with the load -2 x.
struct Diffusion {
  template <class T>
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& at, const ValuesAndGradients<T, 2>& u,
                                  ValuesAndGradients<T, 2>& v) const {
    v.value[0] = 2 * at.x[0];
    assign(v.grad, (1 + u.value[0] * u.value[0]) * as_tensor(u.grad));
  }
};

TEST(Solvers, NewtonKeepsTheDirichletDataAndItsStateReachesAllLevels) {
  for (const char* const name : {"disk-quad2", "disk-tri3"}) {
    const petsc::Space<2> space(read(name), {.degree = 6, .fixed = {{petsc::everywhere}}});
    const auto exact = [](const Tensor<double, 2>& x) { return x[0]; };
    const petsc::State state(space);
    const auto u = space.field<ValuesAndGradients<double, 2>>();
    const petsc::NewtonSolver newton(
        space, make_operator(space.exec(), space.cells(), inputs(u), outputs(u), Diffusion{}),
        state, [&](const petsc::Space<2>& level) {
          const auto w = level.field<ValuesAndGradients<double, 2>>();
          return make_operator(level.exec(), level.cells(), inputs(linearized(w, state.on(level))),
                               outputs(w), Diffusion{});
        });
    const auto x = space.vector();
    space.fix(x, exact);
    const auto ignored_load = space.vector();
    space.fix(ignored_load, [](const auto& /*x*/) { return 5; });
    const petsc::Convergence end = newton.solve(ignored_load, x);
    EXPECT_TRUE(end.converged);
    EXPECT_LE(end.steps, 6);
    EXPECT_LE(end.iterations, 8 * end.steps);
    EXPECT_LT(distance(x, space.interpolate(exact)), 1e-5) << name;

    const petsc::Space<2> coarse(space.mesh(), {.degree = 3});
    const petsc::State direct(coarse);
    direct.set(coarse.interpolate(exact));
    state.set(space.interpolate(exact));
    const auto on_host = [&](const petsc::State& own) {
      Kokkos::fence();
      const auto view = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), own.on(coarse));
      return std::vector(view.data(), view.data() + view.size());
    };
    EXPECT_THAT(on_host(state), testing::Pointwise(testing::DoubleNear(1e-14), on_host(direct)));
  }
}

TEST(Solvers, ServeAMeshWithNoFreeVertexAndSayWhenTheyFail) {
  for (const int degree : {1, 3}) {
    for (const char* const faces : {"1,1", "2,2", "3,3"}) {
      const petsc::Space<2> space(
          petsc::Mesh(plex_of(detail::text("-dm_plex_box_faces ", faces))),
          {.degree = degree, .components = 2, .fixed = {{petsc::everywhere}}});
      const petsc::LinearSolver solver(space, helmholtz<2, 2>);
      const auto exact = [](const Tensor<double, 2>& x) {
        return Tensor<double, 2>{wave(x), x[0]};
      };
      const auto load = space.vector();
      const auto x = space.vector();
      petsc::Residual(space, helmholtz<2>(space)).apply(space.interpolate(exact), load);
      space.fix(x, exact);
      EXPECT_TRUE(solver.solve(load, x).converged);
      EXPECT_LT(distance(x, space.interpolate(exact)), 1e-7);
      check(KSPSetTolerances(solver.ksp(), 1e-30, 0, PETSC_DEFAULT, 1));
      EXPECT_TRUE(degree == 1 || !solver.solve(space.interpolate(exact), x).converged);
    }
  }
}

}  // namespace
}  // namespace sumfact::tests::petsc_test
