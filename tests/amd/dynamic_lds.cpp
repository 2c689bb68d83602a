// Prints the LDS that a launch asks for, in bytes, where a host plans it. No code object has that
// figure, and report.py needs it for the waves.
//
//   dynamic_lds DIM P Q SCALAR_BYTES   gives a JSON object for that shape on gfx942
#include <iostream>
#include <list>

#include <nlohmann/json.hpp>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/operator/form.hpp>

#include "basis/team_plan.hpp"

int main(int argc, char** argv) try {
  using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): it is all of this
  const std::vector<std::string> given(argv + 1, argv + argc);
  const int dim = std::stoi(given.at(0));
  const int bytes = std::stoi(given.at(3));
  const std::vector axes(
      dim, sumfact::lagrange({.nodes = std::stoi(given.at(1)), .points = std::stoi(given.at(2))}));
  const TeamStyle style = TeamStyle::of(architecture_of("gfx942"));

  nlohmann::json found{{"most_of_a_team", TeamStyle::gpu_scratch_bytes},
                       {"most_of_tiles", TilePlan<double>::most_bytes}};
  for (const Order order : orders) {
    for (const sumfact::Op op : contractions) {
      const TeamPlan plan = plan_team(style, shape_of(axes), bytes, op, order);
      found["verbs"][index_of(op)][index_of(order)] = plan.scratch_size() * bytes;
    }
  }

  std::list<std::vector<double>> kept;
  const TensorTables<double> tables(
      axes, [&](const std::vector<double>& table) { return kept.emplace_back(table).data(); });
  const OperatorBasis<double> basis(tables, nullptr, {"dynamic_lds", {}, Paths::one, 0}, style);
  const FieldSet gradients{1, {Quantities{1, Derivatives::gradient(dim)}}};
  const OperatorForm<double> laplacian{{dim, gradients, gradients}, {&basis, &basis}, 1};
  found["tiles_of_a_laplacian"] = laplacian.tiles().layout.scratch_size * bytes;
  std::cout << found << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
