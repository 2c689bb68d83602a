#include <iomanip>

#include <sumfact/detail/message.hpp>

#include "application_runs.hpp"
#include "commands.hpp"
#include "workload.hpp"

namespace sumfact::command {
namespace {

using detail::text;

/// Every kind of kernel, with the slowest to compile last.
std::vector<NamedShape> sweep() {
  return parse_shapes({"3d-p4q5", "operators-degree-2", "operators-degree-4", "operators-degree-7",
                       "2d-p3q3-collocated", "dense-3d-p10q14", "3d-p3q4-float", "1d-p5q7",
                       "nedelec-2d-p3q4", "p2q3-p4q2-p3q3", "2d-p12q13", "3d-p8q9"});
}

/// Where a compiler is slow, the sweep starts no shape that might end after a minute.
constexpr double sweep_seconds = 60;

Json json_of(const Finding& f) {
  return {{"verb", text(f.op)},       {"call", f.call},       {"kernel", f.kernel},
          {"against", f.against},     {"element", f.element}, {"component", f.component},
          {"direction", f.direction}, {"point", f.point},     {"value", f.value},
          {"expected", f.expected},   {"error", f.error},     {"tolerance", f.tolerance},
          {"field", f.field},         {"unknown", f.unknown}};
}

}  // namespace

Json check(const Job& job) {
  const std::vector<NamedShape> shapes = job.shapes.empty() ? sweep() : job.shapes;
  Json result{{"passed", true}, {"shapes", Json::array()}, {"unchecked", Json::array()}};
  std::vector<std::string> said;
  const Kokkos::Timer timer;
  double slowest = 0;
  for (const NamedShape& shape : shapes) {
    const double start = timer.seconds();
    if (job.shapes.empty() && start + 2 * slowest > sweep_seconds) {
      result["unchecked"].push_back(shape.name);
      job.out << shape.name << ": not checked, for lack of time. Name it to check it.\n";
      continue;
    }
    job.progress << "[" << result["shapes"].size() + 1 << "/" << shapes.size() << "] checking "
                 << shape.name << '\n';
    const Report report = shape.application_degree > 0
                              ? check_applications(shape.application_degree)
                              : Workload::make(shape)->cross_check(job.progress);
    slowest = std::max(slowest, timer.seconds() - start);

    const Finding worst = report.worst();
    result["passed"] = result["passed"] && report.passed();
    result["shapes"].push_back({{"shape", shape.name},
                                {"passed", report.passed()},
                                {"comparisons", report.findings.size()},
                                {"worst", json_of(worst)},
                                {"skipped", report.skipped}});
    job.out << shape.name << ": "
            << (report.passed() ? text(report.findings.size(), " comparisons passed, worst error ",
                                       std::setprecision(2), worst.error, " in ", worst.op,
                                       ", tolerance ", worst.tolerance)
                                : text("FAILED in ", worst))
            << '\n'
            << std::flush;
    for (const std::string& reason : report.skipped) {
      // The same mapping is out of range for many shapes, and the JSON has each.
      const std::string kind = reason.substr(0, reason.find(", but this is"));
      if (std::count(said.begin(), said.end(), kind) == 0) {
        said.push_back(kind);
        job.out << "  skipped " << kind << '\n';
      }
    }
  }
  job.out << (result["passed"] ? "All that was checked is right.\n" : "There are wrong results.\n");
  return result;
}

}  // namespace sumfact::command
