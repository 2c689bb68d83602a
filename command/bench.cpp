#include <iomanip>

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/tensor_basis.hpp>

#include "application_runs.hpp"
#include "commands.hpp"
#include "workload.hpp"

namespace sumfact::command {

using detail::text;

Json bench(const Job& job) {
  std::vector<NamedShape> shapes = job.shapes;
  if (shapes.empty()) {
    shapes = usual_shapes();
    std::ranges::copy(application_shapes(), std::back_inserter(shapes));
  }
  std::vector<Path> paths{Path::portable};
  if (available(Exec(), Path::hip)) {
    paths.push_back(Path::hip);
  }
  const Memory memory(job.bytes);
  const double copy = copy_bandwidth(memory.in.data(), memory.out.data(), memory.in.size() / 2);

  std::ostringstream table;
  table << std::fixed << '\n'
        << std::left << std::setw(26) << "shape" << std::setw(17) << "verb" << std::right;
  for (const Path path : paths) {
    table << std::setw(15) << text(path, " GB/s") << std::setw(7) << "share";
  }
  table << (paths.size() > 1 ? "  faster\n" : "\n");

  Json rows = Json::array();
  Json operators = Json::array();
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    job.progress << "[" << k + 1 << "/" << shapes.size() << "] timing " << shapes[k].name << '\n';
    if (const int degree = shapes[k].application_degree; degree > 0) {
      std::ranges::copy(time_applications(degree, job.bytes), std::back_inserter(operators));
      continue;
    }
    std::vector<std::unique_ptr<Workload>> workloads(paths.size());
    std::transform(paths.begin(), paths.end(), workloads.begin(),
                   [&](Path path) { return Workload::make(shapes[k], {.path = path}); });
    for (const Op op : detail::contractions) {
      const std::string verb = text(workloads[0]->sizes().public_verb(op));
      Json row{{"shape", shapes[k].name}, {"verb", verb}};
      table << std::left << std::setw(26) << shapes[k].name + " " << std::setw(17) << verb
            << std::right;
      double best = 0;
      for (std::size_t p = 0; p < paths.size(); ++p) {
        const double speed = workloads[p]->bandwidth(op, detail::Order::entries, memory);
        row[text(paths[p])] = {{"gb_per_s", 1e-9 * speed}, {"share", speed / copy}};
        if (speed > best) {
          best = speed;
          row["faster"] = text(paths[p]);
        }
        table << std::setprecision(1) << std::setw(15) << 1e-9 * speed << std::setprecision(2)
              << std::setw(7) << speed / copy;
      }
      table << (paths.size() > 1 ? "  " + row["faster"].get<std::string>() : "") << '\n';
      rows.push_back(row);
    }
  }
  job.out << text("A copy on ", Exec::name(), " moves ", std::fixed, std::setprecision(1),
                  1e-9 * copy, " GB/s.\n")
          << (rows.empty() ? "" : table.str());
  if (!operators.empty()) {
    print_applications(operators, job.out << '\n');
  }
  return {{"space", Exec::name()},
          {"copy_gb_per_s", 1e-9 * copy},
          {"rows", rows},
          {"operators", operators}};
}

}  // namespace sumfact::command
