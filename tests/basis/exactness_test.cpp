// Every route against results that are known in closed form: polynomials, and the inputs that have
// broken other libraries of this kind.
#include <cmath>
#include <functional>

#include "support/checks.hpp"
#include "support/subject.hpp"

namespace sumfact::tests::exactness_test {
namespace {

using Point = std::array<double, 3>;
using Axes = std::vector<Basis1D>;

Axes standard(int dim, int p, int q) { return Axes(dim, lagrange({.nodes = p, .points = q})); }

Point coordinates(const Axes& axes, const std::vector<double>& (Basis1D::*set)() const, int index) {
  Point x{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const std::vector<double>& line = (axes[d].*set)();
    x[d] = line[index % line.size()];
    index /= static_cast<int>(line.size());
  }
  return x;
}

double linear(Point x) { return x[0] + 2 * x[1] + 3 * x[2]; }
double linear_slope(Point /*x*/, int direction) { return direction + 1; }

class Exactness : public testing::TestWithParam<Route> {
 protected:
  void SetUp() override {
    if (!has_hardware(GetParam())) {
      GTEST_SKIP() << "this GPU has no FP64 matrix cores of AMD's";
    }
  }

  /// Null, and the test skipped, outside the range of the route's mapping.
  static std::unique_ptr<Subject> make(const Axes& axes, bool single = false) {
    if (GetParam().serves(axes, single)) {
      return Subject::make(GetParam(), axes, single);
    }
    [] { GTEST_SKIP() << "this shape is outside the mapping's range"; }();
    return nullptr;
  }

  static void expect_values(const Storage& out, const std::function<double(int, int)>& expected,
                            double tolerance) {
    for (int item = 0; item < out.items(); ++item) {
      for (int value = 0; value < out.item_size(); ++value) {
        ASSERT_NEAR(out(item, value), expected(item, value), tolerance) << item << ", " << value;
      }
    }
  }

  /// Values, derivatives and weights of one element.
  static void expect_exact(const Axes& axes, const std::function<double(Point)>& f,
                           const std::function<double(Point, int)>& slope) {
    const auto subject = make(axes);
    if (!subject) {
      return;
    }
    Storage u(subject->input_of(Op::interp, 1, 1), layout_right);
    u.fill([&](int, int node) { return f(coordinates(axes, &Basis1D::nodes, node)); });
    const auto at = [&](int point) { return coordinates(axes, &Basis1D::points, point); };

    const Storage uq = subject->apply(Op::interp, u);
    const int points = uq.item_size();
    expect_values(
        uq, [&](int, int point) { return f(at(point)); }, 1e-13);
    expect_values(
        subject->apply(Op::grad, u),
        [&](int, int value) { return slope(at(value % points), value / points); },
        1e-14 * std::pow(axes[0].num_nodes(), 2));

    const Storage w = subject->apply(Op::weights, u);
    EXPECT_NEAR(
        std::accumulate(&w.words[w.position(0, 0)], &w.words[w.position(0, points - 1)] + 1, 0.0L),
        std::pow(2, axes.size()), 1e-14);
  }

  /// A field that is constant in each item stays so.
  static void expect_constants(const Axes& axes, int elements, int components,
                               const std::function<double(int, int)>& constant,
                               bool single = false) {
    if (const auto subject = make(axes, single)) {
      Storage u(subject->input_of(Op::interp, elements, components), layout_right);
      u.fill(constant);
      expect_values(subject->apply(Op::interp, u), constant, single ? 1e-6 : 1e-12);
    }
  }
};

TEST_P(Exactness, PolynomialsOfFullDegree) {
  const auto power = [](Point x) { return std::pow(x[0], 4) * std::pow(x[1], 4) * x[2] * x[2]; };
  expect_exact(standard(3, 5, 6), power, [&](Point x, int d) {
    return (d == 2 ? 2 : 4) * power(x) / x[d];  // No Gauss point of six is 0.
  });
}

TEST_P(Exactness, MoreNodesThanPoints) {
  expect_exact(
      standard(3, 4, 2), [](Point x) { return std::pow(x[0], 3); },
      [](Point, int direction) { return direction == 0 ? 1 : 0; });
}

TEST_P(Exactness, Collocated) { expect_exact(Axes(3, collocated_basis(3)), linear, linear_slope); }

TEST_P(Exactness, ManyComponents) {
  for (const int components : {3, 9, 64}) {
    expect_constants(standard(2, 2, 5), 7, components,
                     [&](int item, int) { return item % components + 1; });
  }
}

TEST_P(Exactness, ManyTinyElements) {
  expect_constants(standard(1, 2, 2), 1000, 1, [](int element, int) { return element; });
}

TEST_P(Exactness, OddFloatsKeepTheirAlignment) {
  expect_constants(
      standard(1, 3, 3), 5, 1, [](int, int) { return 1; }, true);
}

TEST_P(Exactness, AtTheLimitOfRegisters) { expect_exact(standard(3, 9, 10), linear, linear_slope); }

TEST_P(Exactness, AtTheLimitOfTeams) { expect_exact(standard(3, 13, 20), linear, linear_slope); }

TEST_P(Exactness, PastHostScratch) { expect_exact(standard(3, 13, 13), linear, linear_slope); }

TEST_P(Exactness, EXTENDED(LargestIn3D)) {
  expect_exact(standard(3, 32, 32), linear, linear_slope);
}

TEST_P(Exactness, EXTENDED(LargestIn2D)) {
  expect_exact(standard(2, 32, 32), linear, linear_slope);
}

TEST_P(Exactness, EXTENDED(LargestIn1D)) {
  expect_exact(standard(1, 256, 256), linear, linear_slope);
}

TEST_P(Exactness, FaceTrace) {
  Axes axes = standard(3, 3, 4);
  axes[1] = lagrange_on(axes[1].nodes(), {{1.0}, {2.0}});
  expect_exact(axes, linear, linear_slope);
}

INSTANTIATE_TEST_SUITE_P(, Exactness, testing::ValuesIn(all_routes()), [](const auto& test) {
  const Route& route = test.param;
  return extended(route.name, route.is_on_another_gpu() || route.forces_a_hip_mapping());
});

}  // namespace
}  // namespace sumfact::tests::exactness_test
