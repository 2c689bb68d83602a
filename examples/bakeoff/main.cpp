#include <iostream>

#include <CLI/CLI.hpp>
#include <Kokkos_Core.hpp>
#include <nlohmann/json.hpp>

#include "solve.hpp"

int main(int argc, char** argv) try {
  bakeoff::Settings settings;
  CLI::App app("Solves a CEED bake-off problem on a deformed cube.", "bakeoff");
  app.footer("Exit codes: 0 success, 1 no convergence, 2 bad input, 3 cannot run here.");
  app.option_defaults()->always_capture_default();
  app.add_option("--problem", settings.problem,
                 "1, 2: mass; 3, 4: Poisson; 5, 6: collocated Poisson")
      ->check(CLI::Range(1, 6));
  app.add_option("--degree", settings.degree, "Of the polynomials")->check(CLI::Range(1, 15));
  app.add_option("--cells", settings.cells, "Along each axis")->check(CLI::Range(1, 1000));
  app.add_option("--tolerance", settings.tolerance, "Of the residual, relative to the first");
  app.add_option("--max-iterations", settings.max_iterations)->check(CLI::Range(1, 1'000'000'000));
  std::string preconditioner = "jacobi";
  app.add_option("--preconditioner", preconditioner, "Of conjugate gradients")
      ->check(CLI::IsMember({"jacobi", "multigrid"}));
  bool json = false;
  app.add_flag("--json", json, "Print the results as JSON");
  app.callback([&] {
    if (preconditioner == "multigrid") {
      settings.preconditioner = bakeoff::Preconditioner::multigrid;
    }
    if (settings.cells * settings.degree > 1000) {
      throw CLI::ValidationError("--cells times --degree must be at most 1000");
    }
    if (!(settings.tolerance >= 1e-16 && settings.tolerance <= 1)) {
      throw CLI::ValidationError("--tolerance must be from 1e-16 to 1");
    }
  });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const Kokkos::ScopeGuard kokkos;
  const bakeoff::Outcome outcome = bakeoff::solve(settings, std::cerr);
  const double solved = outcome.unknowns / (outcome.setup_seconds + outcome.seconds);
  const double rate = 1e-9 * outcome.unknowns * outcome.iterations / outcome.seconds;
  if (json) {
    std::cout << nlohmann::ordered_json{{"unknowns", outcome.unknowns},
                                        {"iterations", outcome.iterations},
                                        {"converged", outcome.converged},
                                        {"gdofs_per_second", rate},
                                        {"l2_error", outcome.l2_error},
                                        {"setup_seconds", outcome.setup_seconds},
                                        {"solve_seconds", outcome.seconds},
                                        {"unknowns_solved_per_second", solved}}
                     .dump(2)
              << '\n';
  } else {
    std::cout << "unknowns: " << outcome.unknowns << "\niterations: " << outcome.iterations
              << "\nGDoF/s: " << rate << "\nL2 error: " << std::scientific << outcome.l2_error
              << std::defaultfloat << "\nset-up seconds: " << outcome.setup_seconds
              << "\nsolve seconds: " << outcome.seconds << "\nunknowns solved a second: " << solved
              << '\n';
  }
  if (!std::cout.flush()) {
    throw std::runtime_error("the output could not be written");
  }
  if (!outcome.converged) {
    std::cerr << "bakeoff: the residual is still above the tolerance\n";
  }
  return outcome.converged ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "bakeoff: " << error.what() << '\n';
  return 3;
}
