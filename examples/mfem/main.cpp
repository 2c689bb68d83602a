// Solves -div grad u = 1 with u = 0 on the boundary. MFEM reads and partitions the mesh and runs
// conjugate gradients over MPI, and sumfact applies the operator.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <stdexcept>

#include "diffusion.hpp"
#include "read_mesh.hpp"

namespace {

struct Settings {
  std::string mesh;
  std::string output = "diffusion";
  int degree = 3;
  int refinements = 0;
  int idle_ranks = 0;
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

void compare(const Diffusion& ours, const mfem::Operator& theirs, double unknowns) {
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

/// `theirs` gives the diagonal for Jacobi's preconditioner.
void solve(Diffusion& ours, const mfem::ParBilinearForm& theirs, mfem::ParGridFunction& u) {
  mfem::ConstantCoefficient one(1);
  mfem::ParLinearForm load(u.ParFESpace());
  load.AddDomainIntegrator(new mfem::DomainLFIntegrator(one));
  load.Assemble();
  mfem::Array<int> prescribed;
  u.ParFESpace()->GetBoundaryTrueDofs(prescribed);

  u = 0;
  mfem::Operator* system = nullptr;
  mfem::Vector x;
  mfem::Vector b;
  ours.FormLinearSystem(prescribed, u, load, system, x, b);
  const std::unique_ptr<mfem::Operator> owner(system);
  mfem::OperatorJacobiSmoother jacobi(theirs, prescribed);
  mfem::CGSolver cg(MPI_COMM_WORLD);
  cg.SetRelTol(1e-13);
  cg.SetMaxIter(20000);
  cg.SetOperator(*system);
  cg.SetPreconditioner(jacobi);
  cg.Mult(b, x);
  if (!cg.GetConverged()) {
    throw std::runtime_error("conjugate gradients did not converge: is an element inverted?");
  }
  ours.RecoverFEMSolution(x, load, u);
  mfem::out << std::setprecision(15) << "iterations: " << cg.GetNumIterations()
            << "\nintegral of u: " << load(u)
            << "\nnorm of u: " << std::sqrt(mfem::InnerProduct(MPI_COMM_WORLD, x, x))
            << "\nlargest u: " << largest(u.Normlinf()) << '\n';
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
  const mfem::H1_FECollection elements(settings.degree, mesh.Dimension());
  mfem::ParFiniteElementSpace space(&mesh, &elements);
  const int points = settings.degree + 2;

  Diffusion ours(space, points);
  mfem::ParBilinearForm theirs(&space);
  theirs.SetAssemblyLevel(mfem::AssemblyLevel::PARTIAL);
  theirs.AddDomainIntegrator(new mfem::DiffusionIntegrator(&gauss_rule(mesh.Dimension(), points)));
  theirs.Assemble();

  const auto unknowns = space.GlobalTrueVSize();
  mfem::out << "unknowns: " << unknowns
            << "\nfewest elements on a rank: " << -largest(-mesh.GetNE())
            << "\noperator: " << ours.describe() << '\n'
            << std::flush;
  compare(ours, theirs, unknowns);
  mfem::ParGridFunction u(&space);
  solve(ours, theirs, u);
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
