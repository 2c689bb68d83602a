// Meshes, labels and spaces.
#include <numbers>

#include "support.hpp"

namespace sumfact::tests::petsc_test {
namespace {

using std::numbers::pi;

TEST(Labels, NameFacesAndCellsThroughARefinement) {
  const petsc::Space<3> space(read("cylinder-hex3", PETSC_COMM_WORLD, 1),
                              {.degree = 1, .points = 5});
  const double base = 0.785486531584;
  EXPECT_EQ(space.mesh().num_cells(), 320);
  EXPECT_NEAR(measure(space, space.cells("solid")), base, 1e-11);
  EXPECT_NEAR(measure(space, space.boundary("clamped")), base, 1e-11);
  EXPECT_NEAR(measure(space, space.boundary(2)), base, 1e-11);
  EXPECT_NEAR(measure(space, space.boundary()), 2 * base + pi, 1e-3);
  EXPECT_ERROR(space.boundary("solid"),
               R"(some face of the mesh has, got "solid". It has "clamped" (1), "loaded" (2))");
  EXPECT_ERROR(space.cells(7), "some cell of the mesh has, got 7");
  EXPECT_ERROR(space.interior("loaded"), "faces all lie inside the mesh");
  EXPECT_ERROR(petsc::Space<3>(space.mesh(), {.degree = 1, .fixed = {{"nowhere"}}}), "nowhere");
}

// That file has format 2.2, in which an element's second tag is its curve and no group.
TEST(Labels, AreThePhysicalGroupsAloneInEitherFormat) {
  for (const char* const name : {"disk-quad2", "disk-tri3"}) {
    const petsc::Space<2> space(read(name), {.degree = 2});
    EXPECT_NEAR(measure(space, space.boundary("clamped")), pi / 2, 1e-3) << name;
    EXPECT_NEAR(measure(space, space.boundary("loaded")), pi / 2, 1e-3) << name;
    EXPECT_ERROR(space.boundary(4), "some face of the mesh has, got 4");
  }
}

TEST(Meshes, EachCellAndFaceCountsOnceAlsoBesideARankWithNoCell) {
  for (const char* const spread : {"0", "1"}) {
    const petsc::Mesh mesh(
        plex_of(detail::text("-dm_plex_dim 3 -dm_plex_box_faces 2,1,1 -dm_distribute ", spread)));
    const petsc::Space<3> space(mesh, {.degree = 3, .fixed = {{"marker"}}});
    EXPECT_EQ(space.size(), 7 * 4 * 4);
    EXPECT_NEAR(measure(space, space.cells()), 1, 1e-14);
    EXPECT_NEAR(measure(space, space.boundary()), 6, 1e-14);
    EXPECT_NEAR(measure(space, space.interior()), 1, 1e-14);
    const auto x = space.vector();
    space.fix(x, [](const auto& /*x*/) { return 1; });
    EXPECT_EQ(dot(x, x), 7 * 4 * 4 - 5 * 2 * 2);
  }
}

template <int Dim>
struct Jump {
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& /*at*/,
                                  const Sides<Values<double, Dim>>& u, double& most) const {
    most = std::abs(u.minus.value[0] - u.plus.value[0]);
  }
};

template <int Dim>
void expect_continuous(const std::string& name, int degree) {
  const petsc::Space<Dim> space(read(name), {.degree = degree});
  const auto x = space.vector();
  check(VecSetRandom(x, nullptr));
  const auto u = space.template field<Values<double, Dim>>();
  EXPECT_LT(space.totals(make_operator(space.exec(), space.interior(), inputs(u),
                                       outputs(maximum<double>()), Jump<Dim>{}),
                         x)[0],
            1e-13)
      << name;
}

TEST(Spaces, AreContinuousHoweverTheirCellsAreTurned) {
  expect_continuous<2>("disk-quad2", 4);
  expect_continuous<2>("disk-tri3", 5);
  expect_continuous<3>("cylinder-hex3", 4);
  expect_continuous<3>("block-tet2", 4);
}

TEST(Spaces, RefuseWhatTheyDoNotServe) {
  const petsc::Mesh mesh = read("disk-tri3");
  const auto make = [&](const petsc::SpaceOptions& options) {
    return petsc::Space<2>(mesh, options);
  };
  EXPECT_ERROR(petsc::Space<3>(mesh, {.degree = 1}), "a mesh of dimension 3, got 2");
  EXPECT_ERROR(make({.degree = 9}), "a degree from 1 to 8 on simplices, got 9");
  EXPECT_ERROR(make({.degree = 1, .components = 0}), "one component or more");
  EXPECT_ERROR(make({.degree = 1, .fixed = {{"clamped", {1}}}}),
               "fixed components from 0 to 0, got 1");
  EXPECT_ERROR(make({.degree = 1, .continuity = petsc::Continuity::discontinuous, .fixed = {{1}}}),
               "nothing fixed");
  EXPECT_ERROR(make({.degree = 1}).interpolate([](const Tensor<double, 2>& x) { return x; }),
               "the 1 components of the space, got 2");
  EXPECT_ERROR(petsc::Mesh(plex_of("-dm_plex_box_faces 4,4 -dm_plex_box_bd periodic,none")),
               "is not periodic");
  EXPECT_ERROR(read("disk-tri3", PETSC_COMM_WORLD, 20), "refinements");
}

TEST(Faults, OfOneRankReachAll) {
  const petsc::Space<2> space(read("disk-quad2"), {.degree = 1});
  const auto function = [](const auto& /*x*/) {
    return PetscGlobalRank + 1 == PetscGlobalSize ? throw std::domain_error("on the last rank") : 0;
  };
  EXPECT_ERROR(space.interpolate(function), "on the last rank");
  EXPECT_ERROR(petsc::write_vtu("no/such/folder.vtu", {{"u", space, space.vector()}}),
               "cannot write no/such/folder.vtu");
}

}  // namespace
}  // namespace sumfact::tests::petsc_test
