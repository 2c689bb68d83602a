// The arguments and the printing of `./run solve`, whose solver is in elasticity.cpp.
#include <filesystem>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "elasticity.hpp"

namespace examples {
namespace {

namespace petsc = sumfact::petsc;

struct Arguments {
  std::string mesh = SUMFACT_MESHES "/cylinder-hex3.msh";
  int degree = 3;
  int refinements = 0;
  std::string output;
  bool json = false;
};

/// All ranks but the first print nothing.
std::ostream& on_root(std::ostream& stream) {
  static std::ostream nowhere(nullptr);
  return PetscGlobalRank == 0 ? stream : nowhere;
}

/// A long solve should not end in finding that its result has no place to go.
std::string obstacle_to_writing(const std::string& file) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  return std::filesystem::is_directory(file)      ? file + " is a folder"
         : !std::filesystem::is_directory(folder) ? "there is no folder " + folder.string()
                                                  : "";
}

void declare(CLI::App& app, Arguments& given) {
  app.add_option("--mesh", given.mesh,
                 "A Gmsh file. The default is a cylinder of 40 curved hexahedra.")
      ->type_name("FILE");
  app.add_option("--degree", given.degree, "Of the displacement")->capture_default_str();
  app.add_option("--refine", given.refinements, "How often each cell is split")
      ->capture_default_str();
  app.add_option("--output", given.output, "A .vtu file for ParaView")
      ->type_name("FILE")
      ->check(obstacle_to_writing);
  app.add_flag("--json", given.json, "Print the result as one object");
  app.add_option("--ranks", "How many ranks ./run starts")
      ->type_name("INT")
      ->check([](const std::string& count) {
        return count == std::to_string(PetscGlobalSize)
                   ? ""
                   : "expected the number of ranks that are running";
      });
  app.footer("PETSc's own options go in the variable PETSC_OPTIONS.");
}

void print(const Outcome& outcome, bool as_json) {
  std::ostream& out = on_root(std::cout);
  if (as_json) {
    out << nlohmann::ordered_json{{"unknowns", outcome.unknowns},
                                  {"volume", outcome.volume},
                                  {"iterations", outcome.end.iterations},
                                  {"converged", outcome.end.converged},
                                  {"l2_error", outcome.l2_error},
                                  {"setup_seconds", outcome.setup_seconds},
                                  {"solve_seconds", outcome.solve_seconds}}
        << '\n';
    return;
  }
  out << outcome.unknowns << " unknowns in a volume of " << outcome.volume << '\n'
      << (outcome.end.converged ? "Converged in " : "Did not converge in ")
      << outcome.end.iterations << " iterations, with an L2 error of " << outcome.l2_error << '\n'
      << "Set-up took " << outcome.setup_seconds << " s, and the solve " << outcome.solve_seconds
      << " s\n";
}

int solve(int argc, char** argv) {
  CLI::App app(
      "Solves linear elasticity with a known solution, which is fixed on the whole boundary.",
      "./run solve");
  Arguments given;
  declare(app, given);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    return app.exit(fault, on_root(std::cout), on_root(std::cerr)) == 0 ? 0 : 2;
  }
  if (std::error_code absent; std::filesystem::equivalent(given.mesh, given.output, absent)) {
    throw petsc::Error("--output: that is the mesh, which would be overwritten");
  }
  const petsc::Mesh mesh(PETSC_COMM_WORLD, given.mesh, given.refinements);
  on_root(std::cerr) << mesh.num_cells() << " cells of order " << mesh.order() << " in "
                     << mesh.dim() << "D, on " << PetscGlobalSize
                     << (PetscGlobalSize == 1 ? " rank\n" : " ranks\n");
  const Outcome outcome = solve_elasticity(mesh, given.degree, given.output);
  print(outcome, given.json);
  return outcome.end.converged && std::cout.flush() ? 0 : 1;
}

}  // namespace

void show_progress(KSP ksp) {
  const auto show = [](KSP /*ksp*/, PetscInt iteration, PetscReal residual, void* /*context*/) {
    on_root(std::cerr) << "iteration " << iteration << ": residual " << residual << '\n';
    return static_cast<PetscErrorCode>(0);
  };
  petsc::check(KSPMonitorSet(ksp, show, nullptr, nullptr));
}

}  // namespace examples

int main(int argc, char** argv) {
  // PETSc gets none of the arguments, so that a mistyped one is an error.
  return sumfact::petsc::run(1, argv, [=] { return examples::solve(argc, argv); });
}
