#include <iostream>

#include <CLI/CLI.hpp>

#include <sumfact/path.hpp>
#include <sumfact/report.hpp>

#include "commands.hpp"
#include "timing.hpp"
#include "version.hpp"

namespace sumfact::command {
namespace {

enum Exit { success, wrong_result, bad_input, cannot_run };

constexpr const char* footer =
    "Shapes: 3d-p4q5 has 4 nodes and 5 points on each of 3 axes. Others are 2d-p3q3-collocated,\n"
    "3d-p4q5-float, p4q5-p2q3 (sizes for each axis), dense-3d-p10q14, nedelec-3d-p4q5 and\n"
    "raviart-thomas-3d-p4q5. operators-degree-4 stands for Poisson, elasticity, Stokes, curl-curl\n"
    "and Euler on a mesh, and so do degrees 1, 2 and 7.\n\n"
    "Exit codes: 0 success, 1 a wrong result, 2 bad input, 3 cannot run here.";

struct Arguments {
  Json (*command)(const Job&) = nullptr;
  std::vector<std::string> shapes;
  double megabytes = 1e-6 * call_bytes;
  std::string output = "sumfact-tuning.json";
  bool json = false;
};

void declare(CLI::App& app, Arguments& given) {
  app.set_version_flag("--version", SUMFACT_VERSION);
  app.footer(footer);
  app.require_subcommand(0, 1);
  const auto add_json = [&](CLI::App* to) {
    to->add_flag("--json", given.json,
                 "Print one JSON object. Progress goes to stderr either way.");
  };
  add_json(&app);
  const auto add = [&](const char* name, auto* command, const char* summary, const char* shapes) {
    CLI::App* const sub = app.add_subcommand(name, summary);
    sub->callback([&given, command] { given.command = command; });
    add_json(sub);
    if (shapes != nullptr) {
      sub->add_option("shapes", given.shapes, shapes);
    }
    return sub;
  };
  add("info", info, "Say what this build has, and what it runs on", nullptr);
  add("check", check, "Check every path and mapping against each other and the reference",
      "By default, a sweep of at most a minute");
  CLI::App* const timed[] = {
      add("bench", bench, "Time each path, and both plans for operators",
          "By default, 3d-p2q3 to 3d-p9q10, and the operators at each degree"),
      add("tune", tune, "Time the HIP path's launch shapes, and write the best to a file",
          "By default, 3d-p2q3 to 3d-p9q10")};
  for (CLI::App* sub : timed) {
    sub->add_option("--megabytes", given.megabytes, "Read and written by a timed call")
        ->check(CLI::Range(0.001, 1e5))
        ->capture_default_str();
  }
  timed[1]->add_option("-o,--output", given.output, "For SUMFACT_TUNING")->capture_default_str();
}

/// A path or a message may hold any bytes.
void print(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

int fail(const Arguments& given, const std::string& message, Exit code) {
  std::cerr << (message.starts_with("sumfact") ? "" : "sumfact: ") << message << '\n';
  if (given.json) {
    print({{"error", message}});
  }
  return code;
}

int run(const Arguments& given) try {
  if (!(given.megabytes > 0)) {
    throw std::invalid_argument("expected a number for --megabytes");
  }
  if (given.output.empty()) {
    throw std::invalid_argument("expected a name for --output");
  }
  std::ostream silence(nullptr);
  const Job job{parse_shapes(given.shapes), 1e6 * given.megabytes, given.output,
                given.json ? silence : std::cout, std::cerr};
  const Kokkos::ScopeGuard kokkos;
  const Json result = given.command(job);
  if (given.json) {
    print(result);
  }
  return result.value("passed", true) ? success : wrong_result;
} catch (const Mismatch& error) {
  return fail(given, error.what(), wrong_result);
} catch (const std::invalid_argument& error) {
  return fail(given, error.what(), bad_input);
} catch (const std::exception& error) {
  return fail(given, error.what(), cannot_run);
}

int parse_and_run(int argc, char** argv) {
  Arguments given;
  CLI::App app("Checks, times and tunes sumfact on this machine.", "sumfact");
  declare(app, given);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    given.json = std::find(argv, argv + argc, std::string("--json")) != argv + argc;
    return fail(given, error.what() + std::string(". Try --help."), bad_input);
  }
  return given.command != nullptr
             ? run(given)
             : fail(given, "expected info, check, bench or tune. Try --help.", bad_input);
}

}  // namespace
}  // namespace sumfact::command

int main(int argc, char** argv) try {
  const int code = sumfact::command::parse_and_run(argc, argv);
  if (!std::cout.flush()) {
    std::cerr << "sumfact: the output could not be written\n";
    return code == sumfact::command::success ? sumfact::command::cannot_run : code;
  }
  return code;
} catch (const std::exception& error) {
  std::cerr << "sumfact: " << error.what() << '\n';
  return sumfact::command::cannot_run;
}
