// Duals against differences, and where those do not exist.
#include <cmath>
#include <limits>

#include <sumfact/dual.hpp>
#include <sumfact/tensor.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::dual_test {
namespace {

using D = Dual<double>;

/// `function(x, y)` is called with doubles and with Duals, by one unqualified formula.
template <class Function>
void expect_slopes(const char* formula, const Function& function) {
  constexpr double step = 1e-6;
  for (const auto& [x, y] : {std::pair{0.3, 0.8}, {0.7, -0.4}}) {
    const double difference =
        (function(x + step, y - 2 * step) - function(x - step, y + 2 * step)) / (2 * step);
    const D found = function(D{x, 1}, D{y, -2});
    EXPECT_DOUBLE_EQ(found.value, function(x, y)) << formula;
    EXPECT_NEAR(found.slope, difference, 1e-8 * (1 + std::abs(difference))) << formula;
    EXPECT_NEAR(function(Dual<float>(x, 1), Dual<float>(y, -2)).slope, difference,
                1e-5 * (1 + std::abs(difference)))
        << formula;
  }
}

#define EXPECT_SLOPES(formula) \
  expect_slopes(#formula, []([[maybe_unused]] auto x, [[maybe_unused]] auto y) { return formula; })

TEST(Duals, HaveTheSlopesOfTheirFunctions) {
  EXPECT_SLOPES(+x - y + (1 - x) * (y - 2.0) * (3 + y));
  EXPECT_SLOPES(x / y + 2 / x - y / 3 + -x * 0.5);
  EXPECT_SLOPES((x += y, x *= 2, x -= 1, x /= y));
  EXPECT_SLOPES(sqrt(x) + cbrt(y));
  EXPECT_SLOPES(exp(y) * log(x));
  EXPECT_SLOPES(pow(x, y) + pow(y, 3) + pow(2, x));
  EXPECT_SLOPES(sin(x) + cos(y) * tan(x));
  EXPECT_SLOPES(asin(x) + acos(y) * atan(x));
  EXPECT_SLOPES(atan2(y, x) + atan2(x, -1.0));
  EXPECT_SLOPES(sinh(x) + cosh(y) * tanh(x));
  EXPECT_SLOPES(hypot(x, y) + hypot(1, y));
  EXPECT_SLOPES(abs(y) + x * fabs(y));
  EXPECT_SLOPES(fmin(x, y) + 3 * fmax(x, y) + fmax(y, 0));
}

TEST(Duals, KeepASlopeOfZeroWhereADerivativeIsInfinite) {
  const D zero;
  const D one = 1;
  for (const D found : {sqrt(zero), cbrt(zero), log(zero), pow(zero, 0.5), pow(zero, zero),
                        asin(one), acos(-one), atan2(zero, zero), hypot(zero, zero), 1 / zero,
                        one / zero, one / 0.0, exp(D{1e3}), pow(D{0, 1}, 2), pow(D{0, 1}, 0),
                        pow(zero, D{2, 1}), norm(Tensor<D, 2>{D{0, 1}, D{0, 2}})}) {
    EXPECT_EQ(found.slope, 0) << found.value;
  }
  EXPECT_EQ(sqrt(D{0, 1}).slope, std::numeric_limits<double>::infinity());
}

TEST(Duals, AreComparedByTheirValues) {
  const D x{1, 5};
  EXPECT_TRUE(x == D(1, -5) && x != 2 && x < 2 && 0 < x && x <= 1 && x >= 1.0 && 3 > x);
  EXPECT_EQ(fmax(D(NAN, 1), x).slope, 5);
}

TEST(Duals, AndTheirScalarsKeepTheirPrecision) {
  EXPECT_EQ(abs(-0.75), 0.75);
  EXPECT_TRUE((std::is_same_v<decltype(sqrt(2.0F)), float>));
  const D wide = Dual<float>{0.5, 2};
  EXPECT_EQ(wide.slope, 2);
  Tensor<double, 1, 1> third{{{1.0 / 3}}};
  EXPECT_EQ((third * identity<float, 1>())[0][0], 1.0 / 3);
  EXPECT_EQ(((third *= 3) /= 4)[0][0], 0.25);
}

TEST(Duals, MixWithScalarsInTensors) {
  const Tensor<double, 2, 2> a{{{2, 1}, {0, 3}}};
  const Tensor<double, 2, 2> direction{{{1, 0}, {2, -1}}};
  Tensor<D, 2, 2> moved = a;
  moved += D{0, 1} * direction;
  EXPECT_DOUBLE_EQ(det(moved).slope, det(a) * trace(inverse(a) * direction));
  const auto expected = -(inverse(a) * direction * inverse(a));
  const auto identity_again = a * inverse(moved) - identity<double, 2>();
  for (int k = 0; k < 4; ++k) {
    EXPECT_NEAR(inverse(moved)[k / 2][k % 2].slope, expected[k / 2][k % 2], 1e-15);
    EXPECT_NEAR(identity_again[k / 2][k % 2].value, 0, 1e-15);
  }
}

}  // namespace
}  // namespace sumfact::tests::dual_test
