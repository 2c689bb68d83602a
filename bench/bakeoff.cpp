// The operators of the bake-off problems, alone.
#include <cmath>

#include "bakeoff/problem.hpp"
#include "operators.hpp"

namespace bench {
namespace {

using Variant = OperatorEntrant::Variant;

/// As many along an axis as make the bytes of an apply `call_bytes`.
int cells_for(int number, int degree) {
  const double points = std::pow(degree + (number <= 4 ? 2 : 1), 3);
  const double element = 8 * (number <= 2 ? 1 : 6) * points + 4 * std::pow(degree + 1, 3) +
                         16 * (number % 2 == 0 ? 3 : 1) * std::pow(degree, 3);
  return static_cast<int>(std::lround(std::cbrt(call_bytes / element)));
}

void run(benchmark::State& state, int number, int degree, const OperatorEntrant& entrant) try {
  const bakeoff::Problem problem(number, degree, cells_for(number, degree),
                                 entrant.variant == Variant::repeatable
                                     ? sumfact::Scatter::repeatable
                                     : sumfact::Scatter::atomic,
                                 entrant.path);
  OperatorCase c{problem.mass ? OperatorCase::Physics::mass : OperatorCase::Physics::poisson,
                 problem.basis.axis(0).num_points(), problem.factors};
  c.collocated = number > 4;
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
  c.time(state, [&] { a.apply(Exec(), c.spaces[0].x, c.spaces[0].y); });
} catch (const sumfact::Unavailable& error) {
  state.SkipWithError(error.what());
}

}  // namespace

void add_bakeoff() {
  const auto add_degrees = [](const std::string& family, int number, int lowest, int highest,
                              const std::vector<OperatorEntrant>& entrants) {
    for (int degree = lowest; degree <= highest; ++degree) {
      for (const OperatorEntrant& entrant : entrants) {
        add(family + "/degree-" + std::to_string(degree) + "/operator/" + entrant.name,
            [=](benchmark::State& state) { run(state, number, degree, entrant); });
      }
    }
  };
  const auto all = operator_entrants({Variant::one_basis, Variant::unfused, Variant::repeatable});
  for (int number = 1; number <= 6; ++number) {
    add_degrees("bp" + std::to_string(number), number, 1, 8, all);
  }
  add_degrees("bp3-high", 3, 9, 15, operator_entrants({Variant::unfused}));
}

}  // namespace bench
