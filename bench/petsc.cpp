// Times sumfact::petsc on elasticity of degree 4. The mesh is PETSc's box, or the Gmsh file -mesh:
//
//   mpiexec -n 2 petsc_bench -measure product -dm_plex_box_faces 20,20,40 [-refine R] [-apart]
//
// `product` times MatMult and a bare apply, and `multigrid` and `gamg` a whole solve. With -apart
// each rank runs by itself, on the whole of that mesh.
#include <sys/resource.h>

#include <petscdmplex.h>

#include <sumfact/petsc.hpp>

#include "applications/physics.hpp"
#include "timing.hpp"

namespace {

namespace petsc = sumfact::petsc;
using petsc::check, petsc::Handle;
using Space = petsc::Space<3>;

std::string option(const char* name, const char* otherwise = "") {
  char value[PETSC_MAX_PATH_LEN] = "";
  PetscBool is_set = PETSC_FALSE;
  check(PetscOptionsGetString(nullptr, nullptr, name, value, sizeof value, &is_set));
  return !is_set ? otherwise : *value == 0 ? "on" : value;
}

/// Prints the largest value that any rank has, or with MPI_SUM their sum.
void print(const char* name, double value, MPI_Op join = MPI_MAX) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, join, PETSC_COMM_WORLD);
  check(PetscPrintf(PETSC_COMM_WORLD, "%s=%.4g ", name, value));
}

/// Prints the seconds since the last call.
void lap(const char* name) {
  static double last = 0;
  Kokkos::fence();
  MPI_Barrier(PETSC_COMM_WORLD);
  if (name != nullptr) {
    print(name, MPI_Wtime() - last);
  }
  last = MPI_Wtime();
}

petsc::Mesh make_mesh(MPI_Comm comm) {
  const int refinements = std::stoi(option("-refine", "0"));
  if (!option("-mesh").empty()) {
    return {comm, option("-mesh"), refinements};
  }
  Handle<DM> box;
  check(PetscOptionsInsertString(nullptr, "-dm_plex_dim 3 -dm_plex_simplex 0"));
  check(DMPlexCreate(comm, box.out()));
  check(DMSetFromOptions(box));
  return petsc::Mesh(box, refinements);
}

sumfact::Operator<double> elasticity(const Space& space) {
  using Physics = sumfact::command::Elasticity<3>;
  const auto u = space.field<Physics::Point, sumfact::SizeRange<2, 3>, sumfact::Sizes<5, 6>>();
  return make_operator(space.exec(), space.cells(), inputs(u), outputs(u), Physics{});
}

/// The two take turns, so that a change in the machine's speed meets both.
void time_product(const Space& space) {
  const auto op = elasticity(space);
  const petsc::Matrix a(space, op);
  const auto x = space.interpolate([](const auto& at) { return at; });
  const auto y = space.vector();
  using Rows = Kokkos::View<double**, Kokkos::LayoutRight>;
  const Rows in("in", space.restriction().num_unknowns(), 3);
  const Rows out("out", in.extent(0), 3);
  sumfact::command::fill_randomly(in.data(), std::ssize(in));
  std::vector<double> seconds[2];
  for (int k = 0; k < 2 * 15; ++k) {
    lap(nullptr);
    seconds[k % 2].push_back(sumfact::command::median_seconds(
        [&] { k % 2 == 0 ? check(MatMult(a, x, y)) : op.apply(space.exec(), in, out); }, 1, 8));
  }
  for (const int k : {0, 1}) {
    std::ranges::sort(seconds[k]);
    print(k == 0 ? "product_s" : "apply_s", seconds[k][seconds[k].size() / 2]);
  }
}

void time_solve(const Space& space, bool is_assembled) {
  const auto load = space.interpolate([](const auto& at) { return at; });
  space.fix(load, [](const auto& at) { return 0 * at; });
  const petsc::Matrix a(space, elasticity(space),
                        is_assembled ? petsc::Storage::assembled : petsc::Storage::none);
  lap("matrix_s");
  Handle<KSP> ksp;
  PC pc = nullptr;
  check(KSPCreate(space.mesh().comm(), ksp.out()));
  check(KSPSetOperators(ksp, a, a));
  check(KSPSetType(ksp, KSPCG));
  check(KSPSetNormType(ksp, KSP_NORM_UNPRECONDITIONED));
  check(KSPSetTolerances(ksp, 1e-10, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  check(KSPSetErrorIfNotConverged(ksp, PETSC_TRUE));
  check(KSPGetPC(ksp, &pc));
  is_assembled ? check(PCSetType(pc, PCGAMG)) : petsc::set_multigrid(pc, {space, elasticity});
  check(KSPSetFromOptions(ksp));
  check(KSPSetUp(ksp));
  lap("preconditioner_s");
  PetscLogStage stage = 0;
  check(PetscLogStageRegister("Iterations", &stage));
  const auto x = space.vector();
  check(KSPSolve(ksp, load, x));
  lap("solve_s");
  if (!option("-log_view").empty()) {  // The second solve has all its data on the device.
    check(PetscLogStagePush(stage));
    check(KSPSolve(ksp, load, x));
    check(PetscLogStagePop());
  }
  PetscInt iterations = 0;
  check(KSPGetIterationNumber(ksp, &iterations));
  print("iterations", static_cast<double>(iterations));
  if (MatInfo info{}; is_assembled) {
    check(MatGetInfo(a, MAT_LOCAL, &info));
    print("matrix_GB", 1e-9 * info.nz_used * (sizeof(double) + sizeof(PetscInt)), MPI_SUM);
  }
}

int measure() {
  const std::string what = option("-measure", "product");
  if (what != "product" && what != "multigrid" && what != "gamg") {
    throw petsc::Error("-measure takes product, multigrid or gamg");
  }
  lap(nullptr);
  const petsc::Mesh mesh = make_mesh(option("-apart").empty() ? PETSC_COMM_WORLD : PETSC_COMM_SELF);
  lap("mesh_s");
  const Space space(mesh, {.degree = 4, .components = 3, .fixed = {{petsc::everywhere}}});
  lap("space_s");
  print("unknowns", static_cast<double>(space.size()));
  what == "product" ? time_product(space) : time_solve(space, what == "gamg");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  print("peak_GB", 1.024e-6 * static_cast<double>(usage.ru_maxrss), MPI_SUM);
  print("peak_of_a_rank_GB", 1.024e-6 * static_cast<double>(usage.ru_maxrss));
  check(PetscPrintf(PETSC_COMM_WORLD, "\n"));
  return 0;
}

}  // namespace

int main(int argc, char** argv) { return petsc::run(argc, argv, measure); }
