// The operators of the bake-off problems, and what a solver needs of them.
#include <cmath>

#include "bakeoff/problem.hpp"
#include "operators.hpp"

namespace bench {
namespace {

using Variant = OperatorEntrant::Variant;
using Task = OperatorCase::Task;

/// As many along an axis as make the bytes of an apply `call_bytes`, or those of a matrix's values.
int cells_for(int number, int degree, Task task) {
  if (task == Task::assemble) {
    return static_cast<int>(std::cbrt(call_bytes / 8.0 / std::pow(degree + 1, 6)));
  }
  const double points = std::pow(degree + (number <= 4 ? 2 : 1), 3);
  const double element = 8 * (number <= 2 ? 1 : 6) * points + 4 * std::pow(degree + 1, 3) +
                         16 * (number % 2 == 0 ? 3 : 1) * std::pow(degree, 3);
  return static_cast<int>(std::lround(std::cbrt(call_bytes / element)));
}

/// An assembly is timed as new values in a pattern that exists.
Call call_of(const OperatorCase& c, const bakeoff::Problem& problem,
             const sumfact::Operator<double>& a, sumfact::Path path) {
  const Space& space = c.spaces[0];
  if (c.task == Task::apply) {
    return [=] { a.apply(Exec(), space.x, space.y); };
  }
  if (c.task == Task::diagonal) {
    return [=] { a.diagonal(Exec(), space.y); };
  }
  if (c.task == Task::assemble) {
    return [a, matrix = a.assemble(Exec())] { a.assemble(Exec(), matrix); };
  }
  const bakeoff::Problem coarse(problem.number, (problem.mesh.degree + 1) / 2, problem.mesh.cells,
                                sumfact::Scatter::atomic, path);
  const sumfact::Transfer<double> up(Exec(), coarse.basis, coarse.restriction, problem.basis,
                                     problem.restriction);
  if (c.task == Task::prolong) {
    return [=, x = coarse.load] { up.apply(Exec(), x, space.y); };
  }
  return [=, y = coarse.load] { up.apply_transpose(Exec(), space.x, y); };
}

void run(benchmark::State& state, int number, int degree, Task task,
         const OperatorEntrant& entrant) try {
  const bakeoff::Problem problem(number, degree, cells_for(number, degree, task),
                                 entrant.variant == Variant::repeatable
                                     ? sumfact::Scatter::repeatable
                                     : sumfact::Scatter::atomic,
                                 entrant.path);
  OperatorCase c{problem.mass ? OperatorCase::Physics::mass : OperatorCase::Physics::poisson,
                 problem.basis.axis(0).num_points(), problem.factors};
  c.collocated = number > 4;
  c.task = task;
  std::size_t used = 0;
  c.add_space(degree + 1,
              Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), problem.mesh.indices),
              problem.mesh.unknowns(), problem.components, used);
  if (entrant.libceed) {
    return c.time(state, entrant.libceed(c));
  }
  const auto fused = bakeoff::make_operator(problem, entrant.variant == Variant::one_basis
                                                         ? bakeoff::Form::one_basis
                                                         : bakeoff::Form::fields);
  const auto a = entrant.variant == Variant::unfused ? fused.unfused() : fused;
  c.time(state, call_of(c, problem, a, entrant.path));
} catch (const sumfact::Unavailable& error) {
  state.SkipWithError(error.what());
}

/// BP3 on about 10^4 unknowns, where launches cost more than the work. The applies follow each
/// other with no fence, as in a solver.
void time_small_apply(benchmark::State& state, int degree, sumfact::Path path) {
  const bakeoff::Problem problem(3, degree, 21 / degree, sumfact::Scatter::atomic, path);
  const auto a = bakeoff::make_operator(problem);
  const bakeoff::Vector y("y", problem.load.extent(0), 1);
  set_time(state, median_seconds([&] { a.apply(Exec(), problem.load, y); }, 21, 200));
}

}  // namespace

void add_bakeoff() {
  const auto add_degrees = [](const std::string& family, int number, int lowest, int highest,
                              const std::vector<OperatorEntrant>& entrants,
                              Task task = Task::apply) {
    for (int degree = lowest; degree <= highest; ++degree) {
      for (const OperatorEntrant& entrant : entrants) {
        add(family + "/degree-" + std::to_string(degree) + "/operator/" + entrant.name,
            [=](benchmark::State& state) { run(state, number, degree, task, entrant); });
      }
    }
  };
  const auto all = operator_entrants({Variant::one_basis, Variant::unfused, Variant::repeatable});
  for (int number = 1; number <= 6; ++number) {
    add_degrees("bp" + std::to_string(number), number, 1, 8, all);
  }
  auto plain = operator_entrants({});
  add_degrees("bp3-diagonal", 3, 1, 8, plain, Task::diagonal);
  add_degrees("bp3-assemble", 3, 1, 4, plain, Task::assemble);
  std::erase_if(plain, [](const OperatorEntrant& entrant) { return entrant.libceed != nullptr; });
  for (const OperatorEntrant& entrant : plain) {
    for (const int degree : {1, 3, 7}) {
      add("bp3-small/degree-" + std::to_string(degree) + "/operator/" + entrant.name,
          [=](benchmark::State& state) { time_small_apply(state, degree, entrant.path); });
    }
  }
  add_degrees("bp3-prolong", 3, 2, 8, plain, Task::prolong);
  add_degrees("bp3-restrict", 3, 2, 8, plain, Task::coarsen);
}

}  // namespace bench
