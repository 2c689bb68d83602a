// The verbs at points keep their digits on any interval, or refuse.
#include <cmath>
#include <limits>

#include "support/paths.hpp"

namespace sumfact::tests::accuracy_test {
namespace {

/// Lobatto nodes and as many Gauss points, moved to an interval.
Basis1D on_interval(int p, double lower, double upper) {
  std::vector<double> nodes = lobatto(p).points;
  Quadrature rule = gauss(p);
  for (std::vector<double>* set : {&nodes, &rule.points}) {
    for (double& x : *set) {
      x = std::lerp(lower, upper, (x + 1) / 2);
    }
  }
  return lagrange_on(nodes, rule);
}

Basis1D equispaced(int p) {
  std::vector<double> nodes(p);
  for (int i = 0; i < p; ++i) {
    nodes[i] = -1 + 2.0 * i / (p - 1);
  }
  return lagrange_on(nodes, gauss(p));
}

/// A row of values as the one element of a View.
template <class Scalar>
View<Scalar**> row_of(const std::vector<double>& values) {
  View<Scalar**> row("row", 1, values.size());
  Kokkos::deep_copy(View<Scalar*>(row.data(), row.size()),
                    view_of(std::vector<Scalar>(values.begin(), values.end())));
  return row;
}

template <class Scalar>
Points<Scalar> points_in_1d(const std::vector<double>& x) {
  View<Scalar**> column("x", x.size(), 1);
  Kokkos::deep_copy(View<Scalar*>(column.data(), x.size()),
                    view_of(std::vector<Scalar>(x.begin(), x.end())));
  return {Exec(), column, view_of<int>({0, static_cast<int>(x.size())})};
}

template <class Contiguous>
double largest_error(const Contiguous& view, double expected) {
  double largest = 0;
  for (const double value : words_of(view)) {
    largest = std::isnan(value) ? INFINITY : std::max(largest, std::abs(value - expected));
  }
  return largest;
}

class Accuracy : public testing::TestWithParam<Options> {
 protected:
  void SetUp() override { use_gpu(""); }

  /// u is the position within the interval, from 0 to 1.
  template <class Scalar>
  static void expect_linear_field(int p, double lower, double upper) {
    SCOPED_TRACE(detail::text(p, " nodes from ", lower, " in ", sizeof(Scalar), " bytes"));
    const double width = upper - lower;
    const Basis1D line = on_interval(p, lower, upper);
    std::vector<double> u = line.nodes();
    std::for_each(u.begin(), u.end(), [&](double& x) { x = (x - lower) / width; });
    const double x = static_cast<Scalar>(lower + 0.3 * width);
    constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
    for (const Basis1D& axis : {line, without_nodes(line)}) {
      const TensorBasis<Scalar> basis(Exec(), 1, axis, GetParam());
      const auto up = filled<Scalar*>(NAN, 1);
      const auto dup = filled<Scalar**>(NAN, 1, 1);
      basis.interp_grad(Exec(), points_in_1d<Scalar>({x}), row_of<Scalar>(u), up, dup);
      EXPECT_LT(largest_error(up, (x - lower) / width), 8 * epsilon);
      EXPECT_LT(largest_error(dup, 1 / width), 8 * p * epsilon / width);

      // The functions sum to one, so that is what a unit mass deposits.
      const auto masses = filled<Scalar**>(NAN, 1, p);
      basis.interp_transpose(Exec(), points_in_1d<Scalar>({x}), filled<Scalar*>(1, 1), masses);
      const std::vector<Scalar> each = words_of(masses);
      EXPECT_NEAR(std::accumulate(each.begin(), each.end(), 0.0), 1, 16 * epsilon);
    }
  }

  template <class Scalar>
  static void expect_slopes_like_grad(int p) {
    const Basis1D line = lagrange({.nodes = p, .points = p});
    const TensorBasis<Scalar> basis(Exec(), 1, line, GetParam());
    const auto du = filled<Scalar***>(NAN, 1, 1, p);
    const auto dup = filled<Scalar**>(NAN, p, 1);
    basis.grad(Exec(), row_of<Scalar>(line.nodes()), du);
    basis.grad(Exec(), points_in_1d<Scalar>(line.points()), row_of<Scalar>(line.nodes()), dup);
    EXPECT_LT(largest_error(dup, 1), 10 * largest_error(du, 1)) << p << " nodes";
  }

  template <class Scalar>
  static void interp_near_a_corner(int dim, const Basis1D& axis) {
    const TensorBasis<Scalar> basis(Exec(), dim, axis, {.path = Path::portable});
    const Points<Scalar> at(Exec(), filled<Scalar**>(0.98, 1, dim), view_of<int>({0, 1}));
    const auto up = filled<Scalar*>(NAN, 1);
    basis.interp(Exec(), at, filled<Scalar**>(3, 1, basis.num_nodes()), up);
    EXPECT_LT(largest_error(up, 3), 3 * std::sqrt(std::numeric_limits<Scalar>::epsilon()));
  }
};

TEST_P(Accuracy, OnAnyInterval) {
  for (const auto& [lower, upper] : {std::pair{0.0, 1.0}, {1000.0, 1001.0}, {-3e-9, -1e-9}}) {
    expect_linear_field<double>(24, lower, upper);
    expect_linear_field<float>(24, lower, upper);
    expect_linear_field<float>(16, lower, upper);
  }
}

TEST_P(Accuracy, OfSlopesIsWithinTenTimesThatOfGrad) {
  expect_slopes_like_grad<float>(64);
  expect_slopes_like_grad<float>(256);
  expect_slopes_like_grad<double>(256);
}

TEST_P(Accuracy, IsCheckedWithinTheElementAndToAFewRoundings) {
  const Basis1D line = on_interval(16, 0, 1);
  const Report report = cross_check(Exec(), TensorBasis<float>(Exec(), 1, line, GetParam()));
  EXPECT_TRUE(report.passed()) << report;
  int at_points = 0;
  for (const Finding& finding : report.findings) {
    if (finding.op == Op::interp && finding.call != "at the quadrature") {
      EXPECT_LT(finding.tolerance, 1e-5) << finding;
      ++at_points;
    }
  }
  EXPECT_GT(at_points, 0);
}

TEST_P(Accuracy, ThatWouldLoseHalfTheDigitsIsRefused) {
  const char* const cause = "more than half of the digits";
  EXPECT_REFUSED(interp_near_a_corner<double>(3, equispaced(32)), cause);
  EXPECT_REFUSED(interp_near_a_corner<double>(3, without_nodes(equispaced(32))), cause);
  EXPECT_REFUSED(interp_near_a_corner<float>(1, equispaced(32)), cause);
  EXPECT_REFUSED(
      interp_near_a_corner<double>(1, lagrange_on(on_interval(24, 0, 1).nodes(), gauss(24))),
      cause);
  interp_near_a_corner<double>(1, equispaced(32));
  interp_near_a_corner<double>(3, equispaced(12));
  interp_near_a_corner<float>(3, lagrange({32, 32, Rule::gauss, Rule::lobatto}));
}

std::vector<Options> each_kind_of_kernel() {
  std::vector<Options> all{{.path = Path::portable}, {.mapping = Mapping::team}};
  if (available(Exec(), Path::hip)) {
    all.push_back({.path = Path::hip});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Extended, Accuracy, testing::ValuesIn(each_kind_of_kernel()),
                         [](const auto& test) {
                           return test.param.mapping == Mapping::team
                                      ? "team"
                                      : detail::text(test.param.path);
                         });

}  // namespace
}  // namespace sumfact::tests::accuracy_test
