// Solves -div grad u = 1 with u = 0 on the boundary. MFEM reads and partitions the mesh and runs
// conjugate gradients over MPI, and sumfact applies the operator and the parts of a p-multigrid.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <stdexcept>

#include "multigrid.hpp"
#include "read_mesh.hpp"

namespace {

struct Settings {
  std::string mesh;
  std::string output = "diffusion";
  int degree = 3;
  int refinements = 0;
  int idle_ranks = 0;
  bool lor = false;
};

mfem::ParMesh distribute(const Settings& settings) {
  const int ranks = mfem::Mpi::WorldSize() - settings.idle_ranks;
  if (settings.degree < 1 || settings.degree > 12 || settings.refinements < 0 ||
      settings.idle_ranks < 0 || ranks < 1) {
    throw std::runtime_error(
        "expected a --degree from 1 to 12, a --refine from 0, and --idle to leave a rank at work");
  }
  mfem::Mesh mesh = read_mesh(settings.mesh);
  const double nodes =
      std::pow(std::ldexp(settings.degree + 2, settings.refinements), mesh.Dimension());
  if (nodes * mesh.GetNE() > 3e8) {
    throw std::runtime_error("expected at most 3e8 points in all: lower --refine or --degree");
  }
  for (int level = 0; level < settings.refinements; ++level) {
    mesh.UniformRefinement();
  }
  mfem::Array<int> owners(mesh.GeneratePartitioning(ranks), mesh.GetNE(), /*own_data=*/true);
  return {MPI_COMM_WORLD, mesh, owners.GetData()};
}

double largest(double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return own;
}

/// The median time of the slowest rank.
double seconds_of(const mfem::Operator& a, const mfem::Vector& x, mfem::Vector& y) {
  std::vector<double> seconds(11);
  for (double& sample : seconds) {
    const Kokkos::Timer timer;
    a.Mult(x, y);
    sample = largest(timer.seconds());
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

void compare(const mfem::Operator& ours, const mfem::Operator& theirs, double unknowns) {
  mfem::Vector x(ours.Width());
  mfem::Vector y(ours.Height());
  mfem::Vector expected(ours.Height());
  x.Randomize(1 + mfem::Mpi::WorldRank());
  mfem::out << "sumfact GDoF/s: " << 1e-9 * unknowns / seconds_of(ours, x, y)
            << "\nMFEM GDoF/s: " << 1e-9 * unknowns / seconds_of(theirs, x, expected) << '\n';
  y -= expected;
  mfem::out << "difference from MFEM: " << largest(y.Normlinf()) / largest(expected.Normlinf())
            << '\n'
            << std::flush;
}

/// Returns the iterations. `b` is zero where u is prescribed.
int conjugate_gradients(const mfem::Operator& system, mfem::Solver& preconditioner,
                        const mfem::Vector& b, mfem::Vector& x) {
  mfem::CGSolver cg(MPI_COMM_WORLD);
  cg.SetRelTol(1e-13);
  cg.SetMaxIter(2000);
  cg.SetOperator(system);
  cg.SetPreconditioner(preconditioner);
  x = 0.0;
  cg.Mult(b, x);
  if (!cg.GetConverged()) {
    throw std::runtime_error("conjugate gradients did not converge: is an element inverted?");
  }
  return cg.GetNumIterations();
}

void assemble_partially(mfem::ParBilinearForm& form) {
  const mfem::FiniteElementSpace& space = *form.FESpace();
  form.SetAssemblyLevel(mfem::AssemblyLevel::PARTIAL);
  form.AddDomainIntegrator(new mfem::DiffusionIntegrator(
      &gauss_rule(space.GetMesh()->Dimension(), space.FEColl()->GetOrder() + 2)));
  form.Assemble();
}

/// The same solve with MFEM alone, which preconditions by BoomerAMG on a low-order-refined mesh.
void solve_with_lor(mfem::ParMesh& mesh, int degree, const mfem::Vector& b) {
  const Kokkos::Timer timer;
  const mfem::H1_FECollection elements(degree, mesh.Dimension());
  mfem::ParFiniteElementSpace space(&mesh, &elements);
  mfem::Array<int> prescribed;
  space.GetBoundaryTrueDofs(prescribed);
  mfem::ParBilinearForm form(&space);
  assemble_partially(form);
  mfem::OperatorHandle system;
  form.FormSystemMatrix(prescribed, system);
  mfem::LORSolver<mfem::HypreBoomerAMG> lor(form, prescribed);
  lor.GetSolver().SetPrintLevel(0);
  mfem::Vector x(b.Size());
  const int iterations = conjugate_gradients(*system, lor, b, x);
  mfem::out << "LOR iterations: " << iterations << "\nLOR seconds: " << largest(timer.seconds())
            << '\n';
}

void save(const Settings& settings, mfem::ParGridFunction& u) {
  const auto folder =
      (std::filesystem::absolute(settings.output) / "").lexically_normal().parent_path();
  mfem::ParaViewDataCollection files(folder.filename(), u.ParFESpace()->GetParMesh());
  files.SetPrefixPath(folder.parent_path());
  files.SetLevelsOfDetail(settings.degree);
  files.SetHighOrderOutput(true);
  files.RegisterField("u", &u);
  files.Save();
  if (largest(files.Error()) != 0) {
    throw std::runtime_error("cannot write to " + folder.string());
  }
  mfem::out << "for ParaView: " << (folder / folder.filename()).string() << ".pvd\n";
}

void run(const Settings& settings) {
  mfem::ParMesh mesh = distribute(settings);
  Kokkos::Timer timer;
  Diffusion ours(mesh, settings.degree);
  double seconds = timer.seconds();  // Of the operator, the preconditioner and the iterations.

  const auto unknowns = ours.space.GlobalTrueVSize();
  mfem::out << "unknowns: " << unknowns
            << "\nfewest elements on a rank: " << -largest(-mesh.GetNE())
            << "\noperator: " << ours.fused.describe() << '\n'
            << std::flush;
  mfem::ParBilinearForm theirs(&ours.space);
  assemble_partially(theirs);
  compare(ours.local, theirs, unknowns);

  mfem::ConstantCoefficient one(1);
  mfem::ParLinearForm load(&ours.space);
  load.AddDomainIntegrator(new mfem::DomainLFIntegrator(one));
  load.Assemble();
  mfem::Vector b(ours.space.GetTrueVSize());
  mfem::Vector x(b.Size());
  load.ParallelAssemble(b);
  b.SetSubVector(ours.prescribed, 0.0);

  timer.reset();
  Multigrid multigrid(ours);
  const int iterations = conjugate_gradients(*ours.system, multigrid.cycle(), b, x);
  seconds += timer.seconds();
  mfem::out << "iterations: " << iterations << "\nseconds: " << largest(seconds) << '\n';
  if (settings.lor) {
    solve_with_lor(mesh, settings.degree, b);
  }

  mfem::ParGridFunction u(&ours.space);
  u.Distribute(x);
  mfem::out << std::setprecision(15) << "integral of u: " << load(u)
            << "\nnorm of u: " << std::sqrt(mfem::InnerProduct(MPI_COMM_WORLD, x, x))
            << "\nlargest u: " << largest(u.Normlinf()) << '\n';
  save(settings, u);
}

}  // namespace

int main(int argc, char** argv) try {
  mfem::Mpi::Init(argc, argv);
  mfem::Hypre::Init();
  if (!mfem::Mpi::Root()) {
    mfem::out.Disable();
  }
  Settings settings;
  mfem::OptionsParser options(argc, argv);
  options.AddOption(&settings.mesh, "-m", "--mesh", "Of quadrilaterals or hexahedra.", true);
  options.AddOption(&settings.degree, "-d", "--degree", "Of the polynomials, from 1 to 12.");
  options.AddOption(&settings.refinements, "-r", "--refine", "How often to split each element.");
  options.AddOption(&settings.idle_ranks, "-i", "--idle", "How many ranks get no elements.");
  options.AddOption(&settings.output, "-o", "--output", "The folder for ParaView's files.");
  options.AddOption(&settings.lor, "-l", "--lor", "-no-l", "--no-lor",
                    "Also time MFEM's low-order-refined solver.");
  options.Parse();
  if (!options.Good()) {
    options.PrintUsage(mfem::out);
    return options.Help() ? 0 : 2;
  }
  const Kokkos::ScopeGuard kokkos;
  run(settings);
} catch (const std::exception& error) {
  std::cerr << "mfem_diffusion: " + std::string(error.what()) + '\n';
  if (mfem::Mpi::WorldSize() > 1) {
    MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks may be waiting for this one.
  }
  return 1;
}
