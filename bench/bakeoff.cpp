// Benchmarks are named bpN/degree-D/operator/contender.
#include "bakeoff.hpp"

#include <cmath>
#include <optional>

namespace bench {
namespace {

struct OperatorEntrant {
  std::string name;
  OperatorContender contender;
  sumfact::Scatter scatter = sumfact::Scatter::atomic;
};

/// The point data, 4 bytes for each node of each element, and 16 for each unknown.
double bytes_of(const bakeoff::Problem& problem) {
  return 8.0 * problem.factors.size() + 4.0 * problem.mesh.indices.size() +
         16.0 * problem.load.size();
}

/// As many along an axis as make that `call_bytes`.
int cells_for(int number, int degree) {
  const double points = std::pow(degree + (number <= 4 ? 2 : 1), 3);
  const double element = 8 * (number <= 2 ? 1 : 6) * points + 4 * std::pow(degree + 1, 3) +
                         16 * (number % 2 == 0 ? 3 : 1) * std::pow(degree, 3);
  return static_cast<int>(std::lround(std::cbrt(call_bytes / element)));
}

void run(benchmark::State& state, int number, int degree, const OperatorEntrant& entrant) try {
  const bakeoff::Problem problem(number, degree, cells_for(number, degree), entrant.scatter);
  const Arrays<double> arrays = Arrays<double>::get();
  const bakeoff::Vector x(arrays.in, problem.mesh.unknowns(), problem.components);
  const bakeoff::Vector y(arrays.out, problem.mesh.unknowns(), problem.components);
  report(state, bytes_of(problem), static_cast<double>(y.size()), entrant.contender(problem, x, y));
} catch (const sumfact::Unavailable& error) {
  state.SkipWithError(error.what());
}

Call fused(const bakeoff::Problem& problem, const bakeoff::Vector& x, const bakeoff::Vector& y) {
  return [=, a = bakeoff::make_operator(problem)] { a.apply(Exec(), x, y); };
}

}  // namespace

void add_bakeoff() {
  std::vector<OperatorEntrant> entrants{{"portable", fused},
                                        {"repeatable", fused, sumfact::Scatter::repeatable}};
  if (on_gpu) {
    entrants.push_back({"libceed", ceed_operator("/gpu/" + gpu_vendor() + "/gen")});
  } else {
    entrants.push_back({"libceed-avx", ceed_operator("/cpu/self/avx/blocked")});
    entrants.push_back({"libceed-xsmm", ceed_operator("/cpu/self/xsmm/blocked")});
    entrants.push_back({"libceed-xsmm-serial", ceed_operator("/cpu/self/xsmm/serial")});
  }
  for (int number = 1; number <= 6; ++number) {
    for (int degree = 1; degree <= 8; ++degree) {
      for (const OperatorEntrant& entrant : entrants) {
        if (entrant.contender) {
          add("bp" + std::to_string(number) + "/degree-" + std::to_string(degree) + "/operator/" +
                  entrant.name,
              [=](benchmark::State& state) { run(state, number, degree, entrant); });
        }
      }
    }
  }
}

}  // namespace bench
