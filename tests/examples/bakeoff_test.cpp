#include <cmath>
#include <sstream>

#include "bakeoff/solve.hpp"
#include "support/paths.hpp"

namespace bakeoff {
namespace {

double error_of(int problem, int degree, int cells) {
  std::ostringstream progress;
  const Outcome outcome = solve({.problem = problem, .degree = degree, .cells = cells}, progress);
  EXPECT_TRUE(outcome.converged);
  return outcome.l2_error;
}

class Bakeoff : public testing::TestWithParam<int> {};

TEST_P(Bakeoff, EXTENDED(ConvergesAtTheDegreePlusOne)) {
  for (const auto& [degree, cells] : {std::pair{1, 10}, {2, 6}, {3, 4}, {4, 4}}) {
    if (degree == 4 && GetParam() % 2 == 0) {
      break;  // Three components would take long.
    }
    const double order =
        std::log2(error_of(GetParam(), degree, cells) / error_of(GetParam(), degree, 2 * cells));
    EXPECT_NEAR(order, degree + 1, 0.3) << "at degree " << degree;
  }
}

TEST_P(Bakeoff, EXTENDED(MultigridFindsTheSameSolutionInFewIterations)) {
  for (const auto& [degree, cells] : {std::pair{2, 1}, {2, 8}, {5, 2}}) {
    std::ostringstream progress;
    const Outcome outcome = solve({.problem = GetParam(),
                                   .degree = degree,
                                   .cells = cells,
                                   .preconditioner = Preconditioner::multigrid},
                                  progress);
    EXPECT_LE(outcome.iterations, 15) << "at degree " << degree;
    EXPECT_NEAR(outcome.l2_error, error_of(GetParam(), degree, cells), 1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(, Bakeoff, testing::Range(1, 7), testing::PrintToStringParamName());

// Only a GPU has a kernel for each degree.
TEST_P(Bakeoff, EXTENDED(IsAccurateAtHighDegree)) {
  for (int degree = 5; degree <= 8; ++degree) {
    EXPECT_LT(error_of(GetParam(), degree, 3), 30 * std::pow(0.2, degree + 1)) << degree;
  }
}

}  // namespace
}  // namespace bakeoff
