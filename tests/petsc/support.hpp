// What the tests of sumfact::petsc share. Each runs on all ranks, and no test may leave early on
// one.
#pragma once

#include <petscdmplex.h>

#include <sumfact/petsc.hpp>

#include "support/checks.hpp"

#define EXPECT_ERROR(statement, part) EXPECT_THROWS_WITH(statement, petsc::Error, part)

namespace sumfact::tests::petsc_test {

using petsc::check, petsc::Handle;

inline petsc::Mesh read(const std::string& name, MPI_Comm comm = PETSC_COMM_WORLD,
                        int refinements = 0) {
  return {comm, SUMFACT_MESHES "/" + name + ".msh", refinements};
}

/// A DMPlex from PETSc's own options. It is a box unless those say otherwise.
inline Handle<DM> plex_of(const std::string& options) {
  Handle<DM> dm;
  check(PetscOptionsInsertString(nullptr, ("-dm_plex_simplex 0 " + options).c_str()));
  check(DMPlexCreate(PETSC_COMM_WORLD, dm.out()));
  check(DMSetFromOptions(dm));
  check(PetscOptionsClear(nullptr));
  check(PetscOptionsInsert(nullptr, nullptr, nullptr, nullptr));  // This restores PETSC_OPTIONS.
  return dm;
}

/// It is not symmetric, and couples the components.
template <int Dim, int Components>
struct Helmholtz {
  using Point = ValuesAndGradients<double, Dim, Components>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Point& u, Point& v) const {
    v = u;
    v.value[0] += (1 + at.x[0]) * u.value[Components - 1] + 0.3 * u.grad[0][1];
  }
};

template <int Components = 1, int Dim>
Operator<double> helmholtz(const petsc::Space<Dim>& space) {
  const auto u = space.template field<typename Helmholtz<Dim, Components>::Point>();
  return make_operator(space.exec(), space.cells(), inputs(u), outputs(u),
                       Helmholtz<Dim, Components>{});
}

struct One {
  template <class Site>
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, double& sum) const {
    sum = 1;
  }
};

template <class Domain>
double measure(const petsc::AnySpace& space, const Domain& domain) {
  return space.totals(
      make_operator(space.exec(), domain, inputs(), outputs(integral<double>()), One{}))[0];
}

inline double dot(Vec a, Vec b) {
  double product = 0;
  check(VecDot(a, b, &product));
  return product;
}

inline double distance(Vec a, Vec b) {
  Handle<Vec> difference;
  check(VecDuplicate(a, difference.out()));
  check(VecWAXPY(difference, -1, a, b));
  return std::sqrt(dot(difference, difference));
}

inline Handle<Vec> product(Mat a, Vec x) {
  Handle<Vec> y;
  check(MatCreateVecs(a, nullptr, y.out()));
  check(MatMult(a, x, y));
  return y;
}

}  // namespace sumfact::tests::petsc_test
