#include <sumfact/detail/message.hpp>

#include "support/paths.hpp"

namespace sumfact::tests::switching_test {
namespace {

using testing::HasSubstr;
using testing::Not;

Description describe(Options options, int dim = 3, int p = 4, int q = 5) {
  use_gpu("");
  return TensorBasis<double>(Exec(), dim, lagrange({.nodes = p, .points = q}), options)
      .describe(Op::grad);
}

class WithHip : public testing::Test {
  void SetUp() override {
    if (!available(Exec(), Path::hip)) {
      GTEST_SKIP() << "this library has no HIP path";
    }
  }
};

TEST(Switching, AutomaticTakesHipWhereItIsBuilt) {
  EXPECT_TRUE(available(Exec(), Path::portable));
  EXPECT_TRUE(available(Exec(), Path::automatic));
  EXPECT_EQ(describe({}).path, available(Exec(), Path::hip) ? Path::hip : Path::portable);
}

TEST(Switching, ADescriptionPrintsPathKernelAndReason) {
  EXPECT_THAT(
      detail::text(describe({.path = Path::portable})),
      testing::MatchesRegex("portable: (team|simd) 3d-p4q5.*\\(forced by Options::path\\)"));
  EXPECT_THAT(detail::text(describe({.mapping = Mapping::team})),
              testing::MatchesRegex("portable: team 3d-p4q5.*\\(forced by Options::mapping\\)"));
  EXPECT_THAT(describe({.path = Path::portable}, 2, 11, 3).kernel, HasSubstr("run-time sizes"));
  EXPECT_THAT(describe({.mapping = Mapping::team}, 3, 20, 20).kernel,
              testing::ContainsRegex("level-1 scratch|bands"));
}

TEST(Switching, ADescriptionSaysWhatCostsSpeed) {
  EXPECT_THAT(describe({.path = Path::portable}, 2, 19, 3).reason, HasSubstr("SUMFACT_SHAPES"));
  const TensorBasis<double> basis(Exec(), 2, lagrange({.nodes = 2, .points = 5}),
                                  {.path = Path::portable});
  const auto reason_in = [&](auto layout) {
    using Array = View<double**, decltype(layout)>;
    return basis.describe(Op::interp, Array("u", 3, 4), Array("uq", 3, 25)).reason;
  };
  EXPECT_THAT(reason_in(Kokkos::LayoutLeft()), HasSubstr("as in LayoutRight"));
  EXPECT_EQ(reason_in(Kokkos::LayoutRight()), "forced by Options::path");
}

TEST(Switching, CollocatedInterpolationIsACopy) {
  const TensorBasis<double> basis(Exec(), 2, collocated_basis(3));
  EXPECT_EQ(basis.describe(Op::interp).kernel, "copy");
  EXPECT_THAT(basis.describe(Op::grad).kernel, HasSubstr("collocated"));
}

TEST(Switching, AHostSpaceRefusesAForcedHipPathAndIgnoresTheEnvironment) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (available(Host(), Path::hip)) {
    GTEST_SKIP() << "the emulator gives hosts a HIP path";
  }
  using Basis = TensorBasis<double, Host>;
  const Basis1D line = lagrange({.nodes = 2, .points = 2});
  EXPECT_THROWS_WITH(Basis(Host(), 1, line, {.path = Path::hip}), Unavailable, "needs Kokkos::HIP");
  EXPECT_THROWS_WITH(Basis(Host(), 1, line, {.mapping = Mapping::flat}), Unavailable,
                     "Kokkos::HIP");
  const Setting path("SUMFACT_PATH", "hip");
  EXPECT_EQ(Basis(Host(), 1, line).describe(Op::interp).path, Path::portable);
}

TEST(Switching, BadSettingsAreRefused) {
  EXPECT_REFUSED(describe({.path = Path::portable, .mapping = Mapping::slab}),
                 "a mapping of Path::portable");
  EXPECT_REFUSED(describe({.path = Path::hip, .mapping = Mapping::team}), "a mapping of Path::hip");
  EXPECT_REFUSED(describe({.path = static_cast<Path>(9)}), "name a path");
  EXPECT_REFUSED(available(Exec(), static_cast<Path>(9)), "expected a Path, got 9");
  EXPECT_REFUSED(lagrange({.nodes = 1, .points = 2, .node_rule = static_cast<Rule>(7)}), "got 7");
  EXPECT_REFUSED(lagrange({.nodes = 2, .points = 2, .point_rule = static_cast<Rule>(7)}), "got 7");
  const Setting path("SUMFACT_PATH", "HIP");
  EXPECT_REFUSED(describe({}), "SUMFACT_PATH to be one of automatic, portable, hip, got \"HIP\"");
}

TEST_F(WithHip, TheEnvironmentDecidesOnlyForAutomatic) {
  const Setting path("SUMFACT_PATH", "portable");
  EXPECT_EQ(describe({}).path, Path::portable);
  EXPECT_EQ(describe({}).reason, "forced by SUMFACT_PATH");
  EXPECT_EQ(describe({.path = Path::hip}).path, Path::hip);
}

TEST_F(WithHip, EXTENDED(TheTablePicksAMappingAndAnOptionForcesOne)) {
  EXPECT_THAT(describe({}).kernel, testing::StartsWith("lines 3d-p4q5"));
  EXPECT_THAT(describe({}, 3, 13, 20).kernel, testing::StartsWith("bands"));
  EXPECT_THAT(describe({}, 1, 256, 256).kernel, testing::StartsWith("flat"));
  for (const Mapping mapping : {Mapping::lines, Mapping::slab, Mapping::flat}) {
    EXPECT_THAT(describe({.mapping = mapping}).kernel, testing::StartsWith(detail::text(mapping)));
  }
}

TEST_F(WithHip, AMappingRefusesShapesOutsideItsRange) {
  EXPECT_THROWS_WITH(describe({.mapping = Mapping::lines}, 3, 4, 18), Unavailable, "17 in 3D");
  EXPECT_THROWS_WITH(describe({.mapping = Mapping::slab}, 1), Unavailable, "2D or 3D");
  EXPECT_THROWS_WITH(describe({.mapping = Mapping::flat}, 3, 11, 11), Unavailable, "1024");
  EXPECT_THROWS_WITH(describe({.mapping = Mapping::mfma}), Unavailable, "Mapping::mfma needs");
}

TEST_F(WithHip, GradIsByCollocationOnlyWhereThatIsCheaper) {
  EXPECT_THAT(describe({.mapping = Mapping::slab}, 3, 9, 10).kernel, HasSubstr("by collocation"));
  EXPECT_THAT(describe({.mapping = Mapping::slab}, 2, 2, 5).kernel, Not(HasSubstr("collocation")));
  EXPECT_THAT(describe({.mapping = Mapping::slab}, 3, 4, 2).kernel, Not(HasSubstr("collocation")));
}

TEST_F(WithHip, RunTimeCompilationCanBeSwitchedOff) {
  EXPECT_THAT(describe({}, 2, 12, 13).kernel, HasSubstr("compiled at run time"));
  const Setting jit("SUMFACT_JIT", "off");
  EXPECT_EQ(describe({}).path, Path::hip);
  EXPECT_EQ(describe({}, 2, 12, 13).path, Path::portable);
  EXPECT_THAT(describe({}, 2, 12, 13).reason, HasSubstr("SUMFACT_JIT is off"));
  EXPECT_THROWS_WITH(describe({.path = Path::hip}, 2, 12, 13), Unavailable, "SUMFACT_SHAPES");
  const Setting path("SUMFACT_PATH", "hip");
  EXPECT_THROWS_WITH(describe({}, 2, 12, 13), Unavailable, "SUMFACT_PATH forces");
}

}  // namespace
}  // namespace sumfact::tests::switching_test
