// cross_check and SUMFACT_VERIFY. Errors are planted through Kokkos Tools, so that the library
// needs no hook for them.
#include <cmath>
#include <functional>
#include <limits>

#include "support/paths.hpp"

namespace sumfact::tests::check_test {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using testing::HasSubstr;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// While it lives, changes one word of each output of the kernels with a label.
class Fault {
 public:
  /// Without `output`, it waits for an array of a check's own to be fetched.
  Fault(const std::string& label, std::size_t word, double shift, double* output = nullptr) {
    plan = {label, word, shift, output, false};
    tools::set_begin_parallel_for_callback([](const char* name, std::uint32_t, std::uint64_t*) {
      plan.armed = plan.armed || name == plan.label;
    });
    tools::set_end_parallel_for_callback([](std::uint64_t) { strike(plan.output); });
    tools::set_begin_deep_copy_callback([](Kokkos::Tools::SpaceHandle, const char*, const void*,
                                           Kokkos::Tools::SpaceHandle, const char* name,
                                           const void* data, std::uint64_t) {
      if (name == std::string("sumfact::check::output")) {
        strike(static_cast<double*>(const_cast<void*>(data)));
      }
    });
  }

  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault() { tools::set_callbacks({}); }

 private:
  static void strike(double* output) {
    if (output != nullptr && std::exchange(plan.armed, false)) {
      Kokkos::fence();
      const View<double*> word(output + plan.word, 1);
      Kokkos::deep_copy(word, view_of<double>({words_of(word)[0] + plan.shift}));
    }
  }

  static inline struct Plan {
    std::string label;
    std::size_t word;
    double shift;
    double* output;
    bool armed;
  } plan;
};

/// The first that failed, which is in LayoutRight and overwrites.
Finding first_failure(const Report& report) {
  EXPECT_FALSE(report.passed());
  const auto found = std::find_if(report.findings.begin(), report.findings.end(),
                                  [](const Finding& finding) { return !finding.passed(); });
  return found == report.findings.end() ? Finding{} : *found;
}

auto is_at(Op op, int element, int component, int direction, int point) {
  using testing::Field;
  return testing::AllOf(Field("op", &Finding::op, op), Field("element", &Finding::element, element),
                        Field("component", &Finding::component, component),
                        Field("direction", &Finding::direction, direction),
                        Field("point", &Finding::point, point));
}

class Checks : public OnEachPath {
 protected:
  static std::string label(const char* verb) {
    return detail::text("sumfact::", GetParam(), "::", verb);
  }

  DenseBasis<double> dense() const {
    return {exec_, 1, random_values(6, 1), random_values(6, 2), {1, 2, 3}, {.path = GetParam()}};
  }
};

TEST_P(Checks, EXTENDED(CrossCheckCoversEveryVerbPathAndMapping)) {
  const Report report = cross_check(exec_, make(2, 2, 5));
  EXPECT_TRUE(report.passed()) << report;
  std::string ran;
  for (const Finding& f : report.findings) {
    ran += detail::text(f.op, " ", f.call, " | ", f.kernel, " | ", f.against, "\n");
    EXPECT_LT(f.tolerance, 1e-9) << f;
  }
  for (const char* part :
       {"interp at the quadrature", "grad_transpose at the quadrature, adding", "weights at Points",
        "interp_grad_transpose at PaddedPoints", "| portable: team", "LayoutLeft", "reference"}) {
    EXPECT_THAT(ran, HasSubstr(part));
  }
  if (available(exec_, Path::hip)) {
    for (const char* part : {"| hip: lines", "| hip: slab", "| hip: flat"}) {
      EXPECT_THAT(ran, HasSubstr(part));
    }
    EXPECT_THAT(report.skipped, testing::ElementsAre(HasSubstr("Mapping::mfma needs")));
  } else {
    EXPECT_THAT(report.skipped, testing::ElementsAre(HasSubstr("it is not built for")));
  }
}

TEST_P(Checks, EXTENDED(CrossCheckFindsAWrongEntryAndANan)) {
  for (const double shift : {1e-9, nan}) {
    // du is (269, 2, 2, 25).
    const Fault fault(label("grad"), ((200 * 2 + 1) * 2 + 1) * 25 + 7, shift);
    const Report report = cross_check(exec_, make(2, 2, 5));
    const Finding found = first_failure(report);
    EXPECT_THAT(found, is_at(Op::grad, 200, 1, 1, 7));
    EXPECT_THAT(found.error, std::isnan(shift) ? testing::DoubleEq(INFINITY)
                                               : testing::DoubleNear(shift, 1e-13));
    EXPECT_EQ(report.worst().op, Op::grad);
    EXPECT_THAT(detail::text(report), testing::StartsWith("FAILED"));
  }
}

TEST_P(Checks, EXTENDED(CrossCheckFindsThemAtPointsAndInDenseBases)) {
  for (const double shift : {1e-9, nan}) {
    {
      const Fault fault(label("interp_at_points"), 5 * 2 + 1, shift);  // The fourth element's.
      EXPECT_THAT(first_failure(cross_check(exec_, make(2, 2, 5))), is_at(Op::interp, 3, 1, -1, 5));
    }
    const Fault fault(label("interp_transpose"), (8 * 2 + 0) * 2 + 1, shift);
    EXPECT_THAT(first_failure(cross_check(exec_, dense())),
                is_at(Op::interp_transpose, 8, 0, -1, 1));
  }
}

TEST_P(Checks, EXTENDED(CrossCheckFindsAWriteToAPaddedSlot)) {
  // At PaddedPoints up is (7, 2, 141), and element 0 has three points. At Points this is an entry.
  const Fault fault(label("interp_at_points"), 141 + 3, 1);
  const Report report = cross_check(exec_, make(1, 2, 2));
  EXPECT_THAT(report.findings,
              testing::Contains(testing::AllOf(
                  is_at(Op::interp, 0, 1, -1, 3), testing::Property(&Finding::passed, false),
                  testing::Field(&Finding::call, HasSubstr("in a padded slot")))));
}

TEST_P(Checks, TheToleranceFollowsTheScalarType) {
  const Finding single = cross_check(exec_, make<float>(1, 3, 3)).findings.front();
  EXPECT_THAT(single.tolerance, testing::AllOf(testing::Gt(1e-7), testing::Lt(1e-5)));
  const Finding twice = cross_check(exec_, dense()).findings.front();
  EXPECT_THAT(twice.tolerance, testing::AllOf(testing::Gt(1e-16), testing::Lt(1e-14)));
}

TEST_P(Checks, CrossCheckSaysWhyItSkipsPoints) {
  const Report report =
      cross_check(exec_, TensorBasis<double>(exec_, 1, random_basis(2, 2), {.path = GetParam()}));
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(report.skipped,
              testing::Contains(HasSubstr("arbitrary points: axis 0 has no nodes")));
}

class Verify : public Checks {
 protected:
  /// Of the Mismatch that `action` throws.
  static Finding mismatch_of(const std::function<void()>& action) {
    try {
      action();
    } catch (const Mismatch& mismatch) {
      EXPECT_THAT(mismatch.what(), HasSubstr(detail::text("element ", mismatch.finding().element)));
      return mismatch.finding();
    }
    ADD_FAILURE() << "nothing was thrown";
    return {};
  }

  Setting on_{"SUMFACT_VERIFY", "1"};
};

TEST_P(Verify, ThrowsForAWrongEntryAndANan) {
  const auto basis = make(2, 2, 5);
  const auto u = filled<double***, Kokkos::LayoutLeft>(2, 90, 3, 4);
  for (const double shift : {1e-9, nan}) {
    const auto du = filled<double****>(1, 90, 3, 2, 25);
    basis.grad(exec_, u, du, Update::add);
    const Fault fault(label("grad"), du.size() - 30, shift, du.data());
    EXPECT_THAT(mismatch_of([&] { basis.grad(exec_, u, du, Update::add); }),
                is_at(Op::grad, 89, 2, 0, 20));
  }
}

TEST_P(Verify, ReachesEveryElement) {
  const auto basis = dense();
  const auto u = filled<double**>(1, 200, 2);
  const auto uq = filled<double**>(0, 200, 3);
  const Fault fault(label("interp"), 77 * 3 + 2, 1e-9, uq.data());
  const int applies = available(exec_, Path::hip) ? 1 : 100;  // One path has only samples.
  EXPECT_THAT(mismatch_of([&] {
                for (int k = 0; k < applies; ++k) {
                  basis.interp(exec_, u, uq);
                }
              }),
              is_at(Op::interp, 77, 0, -1, 2));
}

TEST_P(Verify, ChecksAtPoints) {
  const auto basis = make(2, 2, 5);
  const Points<double> at(exec_, filled<double**>(1.5, 9, 2), view_of<int>({0, 3, 3, 7}));
  const auto u = filled<double**>(2, 3, 4);
  const auto up = filled<double*>(0, 9);
  basis.interp(exec_, at, u, up);
  basis.weights(exec_, at, up);
  const Fault fault(label("interp_at_points"), 4, 1e-9, up.data());
  EXPECT_THAT(mismatch_of([&] { basis.interp(exec_, at, u, up); }), is_at(Op::interp, 2, 0, -1, 4));
}

TEST_P(Verify, LetsNoPointFarOutsideHideAnErrorAtAnother) {
  const View<double**> x("x", 2, 1);
  Kokkos::deep_copy(Kokkos::subview(x, 0, 0), 1e12);
  const Points<double> at(exec_, x, view_of<int>({0, 2}));
  const auto up = filled<double*>(0, 2);
  const auto basis = make(1, 2, 2);
  const Fault fault(label("interp_at_points"), 1, 1e-12, up.data());
  EXPECT_THAT(mismatch_of([&] { basis.interp(exec_, at, filled<double**>(1, 1, 2), up); }),
              is_at(Op::interp, 0, 0, -1, 1));
}

TEST_P(Verify, AcceptsAnyDataAndStillRefusesBadArguments) {
  const auto basis = make(2, 2, 5);
  const auto du = filled<double***>(nan, 3, 2, 25);
  for (const double value : {0.0, 1e-320, 1e300, 1.7e308, nan, static_cast<double>(INFINITY)}) {
    EXPECT_NO_THROW(basis.grad(exec_, filled<double**>(value, 3, 4), du)) << value;
    const PaddedPoints<double> at(exec_, filled<double***>(value, 3, 2, 25),
                                  view_of<int>({2, 0, 1}));
    EXPECT_NO_THROW(basis.grad(exec_, at, filled<double**>(1, 3, 4), du)) << value;
    EXPECT_NO_THROW(basis.grad(exec_, at, filled<double**>(0, 3, 4), du)) << value;
  }
  const Points<float> far(exec_, filled<float**>(1e30, 1, 1), view_of<int>({0, 1}));
  EXPECT_NO_THROW(
      make<float>(1, 3, 3).interp(exec_, far, filled<float**>(0, 1, 3), filled<float*>(0, 1)));
  EXPECT_NO_THROW(basis.interp(exec_, View<double**>(), View<double**>()));
  EXPECT_REFUSED(basis.grad(exec_, filled<double**>(1, 2, 4), du), "du to have extents");
}

TEST_P(Verify, IsOffUnlessAskedFor) {
  const Setting off("SUMFACT_VERIFY", "0");
  const auto uq = filled<double**>(0, 3, 25);
  const Fault fault(label("interp"), 0, 1, uq.data());
  make(2, 2, 5).interp(exec_, filled<double**>(1, 3, 4), uq);
  EXPECT_NEAR(words_of(uq)[0], 2, 1e-14);
  const Setting misspelt("SUMFACT_VERIFY", "yes");
  EXPECT_REFUSED(make(2, 2, 5), "expected SUMFACT_VERIFY to be one of 0, 1");
}

INSTANTIATE_ON_EACH_PATH(Checks);
INSTANTIATE_ON_EACH_PATH(Verify);

}  // namespace
}  // namespace sumfact::tests::check_test
