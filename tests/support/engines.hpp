// Checks that every engine of an operator is right, and that each path has chosen the right one.
#pragma once

#include "support/matrices.hpp"
#include "support/random_operators.hpp"

namespace sumfact::tests {

/// Mixing, with the plan that the HIP path would not choose here. So each machine runs both.
using MixingInTheOtherPlan =
    detail::WithPlan<detail::is_nvidia<Exec> ? detail::Vendor::amd : detail::Vendor::nvidia,
                     Mixing>;

inline Basis1D gauss_line(int p, int q) { return lagrange({.nodes = p, .points = q}); }

inline Basis1D lobatto_line(int p, int q) {
  return lagrange({.nodes = p, .points = q, .point_rule = Rule::lobatto});
}

class EngineChecks : public OperatorsOnEachPath {
 protected:
  /// Each path has seeds of its own, since a check runs the engines of both.
  template <class Check>
  static void for_each_seed(int most_elements, const Check& check) {
    const std::string wanted = detail::environment("SUMFACT_TEST_SHAPES");
    for (int seed = 0; seed < (wanted.empty() ? 2 : std::stoi(wanted)); ++seed) {
      SCOPED_TRACE(detail::text("seed ", seed));
      Dice dice(2 * seed + (GetParam() == Path::hip ? 1 : 0), most_elements);
      check(dice);
    }
  }

  template <class Scalar = double>
  static TensorBasis<Scalar> tensor(int dim, const Basis1D& line) {
    return {Exec(), dim, line, options()};
  }

  /// The kernels are those that a GPU and a host must choose.
  template <class Scalar>
  static void expect_right(const Operator<Scalar>& a, const std::string& gpu_kernel,
                           const std::string& host_kernel = "simd") {
    EXPECT_THAT(a.describe().kernel, testing::StartsWith(is_gpu_like() ? gpu_kernel : host_kernel));
    EXPECT_EQ(a.describe().path, GetParam());
    expect_hip_kernel(a, gpu_kernel);
  }

  /// `make(domain)` gives an operator with so many vectors in x and y. It must be right on a list
  /// of cells, and with the other cells it must add up to the operator on the whole mesh.
  template <int Vectors, class Make>
  static void expect_right_on_cells(Dice& dice, const Geometry<double, 3>& mesh, const Make& make,
                                    const std::string& gpu_kernel) {
    const auto [first, second] = dice.partition();
    const Operator<double> some = make(mesh.cells(Exec(), first));
    expect_right(some, gpu_kernel);
    const Stacked<double, Vectors> x(some.input_sizes());
    const Stacked<double, Vectors> y(some.output_sizes());
    Kokkos::deep_copy(x.all, dice.reals<double>(x.all.extent_int(0)));
    make(mesh).apply(Exec(), x.views, y.views);
    const std::vector<double> whole = words_of(y.all);
    (some + make(mesh.cells(Exec(), second))).apply(Exec(), x.views, y.views);
    const double tolerance = 1e-13 * detail::largest_magnitude(whole);
    EXPECT_THAT(words_of(y.all), testing::Pointwise(testing::DoubleNear(tolerance), whole));
  }

  /// Every engine must be right, and the HIP path's must have this kernel if there is such a path.
  template <class Scalar>
  static void expect_hip_kernel(const Operator<Scalar>& a, const std::string& gpu_kernel) {
    const Report report = cross_check(Exec(), a);
    EXPECT_TRUE(report.passed()) << report;
    EXPECT_THAT(report.skipped, testing::IsEmpty());
    std::string ran;
    for (const Finding& finding : report.findings) {
      ran += finding.kernel + "\n";
      // A tolerance that hid half of the digits would make the check worthless.
      EXPECT_LT(finding.tolerance,
                (sizeof(Scalar) == sizeof(double) ? 1e-8 : 1e-3) * (1 + std::abs(finding.expected)))
          << finding;
    }
    EXPECT_THAT(ran, testing::HasSubstr(": unfused"));
    EXPECT_THAT(ran, testing::HasSubstr(a.describe().kernel));
    if (available(Exec(), Path::hip) && gpu_kernel != "unfused") {
      EXPECT_THAT(ran, testing::HasSubstr("hip: " + gpu_kernel));
    }
  }
};

}  // namespace sumfact::tests
