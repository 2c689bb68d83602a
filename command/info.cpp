#include <iomanip>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/tensor_basis.hpp>

#include "commands.hpp"
#include "timing.hpp"
#include "version.hpp"

namespace sumfact::command {

using detail::text;

Json info(const Job& job) {
  Json result{{"version", SUMFACT_VERSION},
              {"kokkos", text(KOKKOS_VERSION / 10000, ".", KOKKOS_VERSION / 100 % 100, ".",
                              KOKKOS_VERSION % 100)}};
#define SUMFACT_LIST(list, Space) list.push_back(Space::name());
  SUMFACT_FOR_EACH_SPACE(SUMFACT_LIST, result["spaces"])
  result["default_space"] = Exec::name();
  result["host_threads"] = Kokkos::DefaultHostExecutionSpace().concurrency();
  for (const Path path : {Path::portable, Path::hip}) {
    if (available(Exec(), path)) {
      result["paths"].push_back(text(path));
    }
  }
  result.update(describe_hip_path());
  const TensorBasis<double> basis(Exec(), 3, lagrange({.nodes = 4, .points = 5}));
  result["grad_of_3d_p4q5"] = text(basis.describe(Op::grad));
  std::istringstream shapes(SUMFACT_SHAPES);
  result["built_shapes"] = Json::array();
  for (std::string shape; std::getline(shapes, shape, ',');) {
    result["built_shapes"].push_back(shape);
  }

  for (const auto& [key, value] : result.items()) {
    job.out << std::left << std::setw(16) << key;
    for (const Json& part : value) {  // Anything but a list has one part, or none if it is null.
      job.out << ' ' << (part.is_string() ? part.get<std::string>() : part.dump());
    }
    job.out << (value.empty() ? " none\n" : "\n");
  }
  return result;
}

}  // namespace sumfact::command
