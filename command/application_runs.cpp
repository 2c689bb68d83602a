#include "application_runs.hpp"

#include <iomanip>

#include "applications/operators.hpp"

namespace sumfact::command {
namespace {

struct Application {
  const char* name;
  Cells cells;
  Operator<double> (*make)(const Cube& cube, const Mesh& mesh, Plan plan);
};

Operator<double> heat(const Cube& cube, const Mesh& mesh, Plan plan) {
  return poisson(mesh, cube.continuous(), plan);
}

constexpr Application applications[] = {
    {"poisson-affine", Cells::affine, heat},
    {"poisson-trilinear", Cells::trilinear, heat},
    {"poisson-order-2", Cells::quadratic, heat},
    {"poisson", Cells::curved, heat},
    {"elasticity", Cells::curved,
     [](const Cube& cube, const Mesh& mesh, Plan plan) {
       return elasticity(mesh, cube.continuous(), plan);
     }},
    {"stokes", Cells::curved,
     [](const Cube& cube, const Mesh& mesh, Plan plan) {
       return stokes(mesh, cube.continuous(), cube.pressures(), plan);
     }},
    {"curl-curl", Cells::curved,
     [](const Cube& cube, const Mesh& mesh, Plan plan) {
       return curl_curl(mesh, cube.nedelec(), cube.edges(), plan);
     }},
    {"euler-cells", Cells::curved,
     [](const Cube& cube, const Mesh& mesh, Plan plan) {
       return euler(mesh, cube.discontinuous(), plan);
     }},
    {"euler-faces", Cells::curved, [](const Cube& cube, const Mesh& mesh, Plan plan) {
       return euler(mesh.interior(Exec(), cube.pairs()), cube.discontinuous(), plan);
     }}};

struct Contender {
  const char* name;
  Path path;
  Plan plan;
};

std::span<const Contender> contenders() {
  static constexpr Contender all[] = {{"portable", Path::portable, Plan::own},
                                      {"hip", Path::hip, Plan::own},
                                      {"other_plan", Path::hip, Plan::other}};
  return std::span(all).first(available(Exec(), Path::hip) ? std::size(all) : 1);
}

}  // namespace

Report check_applications(int degree) {
  // A check runs the engines of both paths, whichever its bases are on. There are at least two
  // cells on an axis, and at a low degree enough for several teams.
  constexpr double points = 2000;
  const Cube cube(degree, Path::portable, points);
  Report report;
  for (const Application& application : applications) {
    const Mesh mesh = cube.mesh(application.cells);
    for (const Contender& contender : contenders()) {
      if (contender.path == Path::hip && contender.plan == Plan::own) {
        continue;
      }
      Report own = cross_check(Exec(), application.make(cube, mesh, contender.plan));
      for (Finding& finding : own.findings) {
        finding.call = detail::text(application.name, ": ", finding.call);
      }
      report.findings.insert(report.findings.end(), own.findings.begin(), own.findings.end());
      report.skipped.insert(report.skipped.end(), own.skipped.begin(), own.skipped.end());
    }
  }
  return report;
}

Json time_applications(int degree, double bytes) {
  constexpr double bytes_at_a_point = 10 * sizeof(double);  // The inverse Jacobian, and det J.
  Json rows = Json::array();
  for (const Application& application : applications) {
    Json row{{"operator", application.name}, {"degree", degree}};
    const Mesh mesh =
        Cube(degree, Path::portable, bytes / bytes_at_a_point).mesh(application.cells);
    double best = 0;
    for (const Contender& contender : contenders()) {
      const Cube cube(degree, contender.path, bytes / bytes_at_a_point);
      const Operator<double> a = application.make(cube, mesh, contender.plan);
      const double speed = 1e-9 * unknowns_of(a) / seconds_of(a);
      row[contender.name] = {{"gdof_per_s", speed}, {"kernel", a.describe().kernel}};
      if (speed > best) {
        best = speed;
        row["faster"] = contender.name;
      }
    }
    rows.push_back(row);
  }
  return rows;
}

void print_applications(const Json& rows, std::ostream& out) {
  std::ostringstream table;
  table << std::fixed << std::setprecision(2) << std::left << std::setw(20) << "GDoF/s of"
        << std::right << "degree";
  for (const Contender& contender : contenders()) {
    table << std::setw(12) << contender.name;
  }
  const bool compares = contenders().size() > 1;
  table << (compares ? "  faster\n" : "\n");
  double log_of_gain = 0;
  for (const Json& row : rows) {
    const auto speed = [&](const char* name) { return row[name]["gdof_per_s"].get<double>(); };
    table << std::left << std::setw(20) << row["operator"].get<std::string>() << std::right
          << std::setw(6) << row["degree"].get<int>();
    for (const Contender& contender : contenders()) {
      table << std::setw(12) << speed(contender.name);
    }
    table << (compares ? "  " + row["faster"].get<std::string>() : "") << '\n';
    log_of_gain += compares ? std::log(speed("other_plan") / speed("hip")) : 0;
  }
  if (compares) {
    constexpr double noise = 1.03;
    const double gain = std::exp(log_of_gain / static_cast<double>(rows.size()));
    table
        << "\nAs a geometric mean, the other plan has " << gain << " times the speed of hip.\n"
        << (gain > noise
                ? "Change to it: compile your operators with"
                : "Keep the default, except perhaps for an operator where it loses. To change, use")
        << " -DSUMFACT_OPERATOR_PLAN=" << (other_vendor == detail::Vendor::amd ? "amd" : "nvidia")
        << ".\n";
  }
  out << table.str();
}

}  // namespace sumfact::command
