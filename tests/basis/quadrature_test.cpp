#include <cmath>

#include "support/checks.hpp"

namespace sumfact::tests::quadrature_test {
namespace {

using testing::DoubleEq;
using testing::Pointwise;

void expect_exact_to(const Quadrature& rule, int degree) {
  const std::size_t count = rule.points.size();
  for (int power = 0; power <= degree; ++power) {
    long double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sum += rule.weights[i] * std::pow(rule.points[i], power);
    }
    ASSERT_NEAR(sum, power % 2 == 0 ? 2.0 / (power + 1) : 0.0, 1e-15) << count << ", " << power;
  }
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(rule.points[i], -rule.points[count - 1 - i]);
    ASSERT_TRUE(i == 0 || rule.points[i - 1] < rule.points[i]);
  }
}

TEST(Quadrature, EXTENDED(EveryRuleIsExactSymmetricAndAscending)) {
  expect_exact_to(gauss(1), 1);
  for (int count = 2; count <= 256; ++count) {
    expect_exact_to(gauss(count), 2 * count - 1);
    expect_exact_to(lobatto(count), 2 * count - 3);
  }
}

TEST(Quadrature, SmallRulesHaveTheirClosedForms) {
  EXPECT_THAT(gauss(3).points, Pointwise(DoubleEq(), {-std::sqrt(0.6), 0.0, std::sqrt(0.6)}));
  EXPECT_THAT(gauss(3).weights, Pointwise(DoubleEq(), {5.0 / 9, 8.0 / 9, 5.0 / 9}));
  EXPECT_THAT(lobatto(4).points,
              Pointwise(DoubleEq(), {-1.0, -std::sqrt(0.2), std::sqrt(0.2), 1.0}));
  EXPECT_THAT(lobatto(4).weights, Pointwise(DoubleEq(), {1.0 / 6, 5.0 / 6, 5.0 / 6, 1.0 / 6}));
}

TEST(Quadrature, CountsPastTheLimitsAreRefused) {
  EXPECT_REFUSED(gauss(0), "sumfact::gauss: expected a count from 1 to 256, got 0");
  EXPECT_REFUSED(gauss(257), "got 257");
  EXPECT_REFUSED(lobatto(1), "from 2 to 256");
  EXPECT_REFUSED(lobatto(-3), "got -3");
}

}  // namespace
}  // namespace sumfact::tests::quadrature_test
