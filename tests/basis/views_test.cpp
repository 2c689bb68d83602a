// Views as applications have them.
#include <cmath>

#include "support/paths.hpp"

namespace sumfact::tests::views_test {
namespace {

using Views = OnEachPath;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr auto all = Kokkos::ALL;

TEST_P(Views, OfEveryKindAreTakenAsTheyAre) {
  const auto basis = make(3, 4, 5);
  const Kokkos::View<double* [3][64]> fixed("fixed", 5);
  Kokkos::deep_copy(fixed, 2.0);
  const Kokkos::View<const double***> constant = fixed;
  const auto right = filled<double***>(nan, 5, 3, 125);
  basis.interp(exec_, constant, right);
  EXPECT_THAT(words_of(right), all_near(2));

  const auto left = filled<double****, Kokkos::LayoutLeft>(nan, 5, 3, 3, 125);
  using Unmanaged = Kokkos::View<double****, Kokkos::LayoutLeft, Exec, Kokkos::MemoryUnmanaged>;
  basis.grad(exec_, fixed, Unmanaged(left.data(), 5, 3, 3, 125));
  EXPECT_THAT(words_of(left), all_near(0));
}

TEST_P(Views, ASubviewIsNotReadAsContiguous) {
  const auto u = filled<double***>(nan, 3, 9, 2);
  const auto uq = filled<double***>(nan, 3, 16, 2);
  Kokkos::deep_copy(Kokkos::subview(u, all, all, 1), 1.0);
  make(2, 3, 4).interp(exec_, Kokkos::subview(u, all, all, 1), Kokkos::subview(uq, all, all, 0));
  const std::vector<double> words = words_of(uq);
  for (std::size_t k = 0; k < words.size(); k += 2) {
    EXPECT_NEAR(words[k], 1, 1e-14);
    EXPECT_TRUE(std::isnan(words[k + 1]));
  }
}

TEST_P(Views, MayInterleaveInOneAllocation) {
  const auto both = filled<double***>(4, 6, 2, 2);
  make(1, 2, 2).interp(exec_, Kokkos::subview(both, all, 0, all),
                       Kokkos::subview(both, all, 1, all), Update::add);
  EXPECT_THAT(words_of(Kokkos::subview(both, 5, all, all)),
              testing::Pointwise(testing::DoubleEq(), {4, 4, 8, 8}));
}

TEST_P(Views, ThatWereNeverAllocatedHaveNoElements) {
  const auto basis = make(3, 4, 5);
  const View<double***> u;
  const View<double****> du;
  EXPECT_NO_THROW({
    basis.interp(exec_, u, u);
    basis.grad(exec_, u, du);
    basis.interp_transpose(exec_, u, u);
    basis.grad_transpose(exec_, du, u);
    basis.weights(exec_, View<double**>());
  });
}

TEST_P(Views, FollowTheirInstanceWithNoFence) {
  const Exec second = second_instance();
  const auto basis = make(3, 4, 5);
  const int elements = gpu_names().size() > 1 ? 100 : 10000;  // The emulator has no streams.
  const auto u = filled<double**>(0, elements, 64);
  const auto uq = filled<double**>(nan, elements, 125);
  Kokkos::deep_copy(second, u, 7.0);
  basis.interp(second, u, uq);
  second.fence();
  EXPECT_THAT(words_of(uq), all_near(7));
}

TEST_P(Views, ACopyOfABasisOutlivesTheOriginal) {
  auto original = std::make_optional(make(3, 4, 5));
  const TensorBasis<double> copy = *original;
  original.reset();
  const auto uq = filled<double**>(nan, 2, 125);
  copy.interp(exec_, filled<double**>(3, 2, 64), uq);
  EXPECT_THAT(words_of(uq), all_near(3));
  EXPECT_EQ(std::tuple(copy.dim(), copy.num_nodes(), copy.num_points(), copy.axis(2).num_points()),
            std::tuple(3, 64, 125, 5));
}

TEST_P(Views, MayHoldMoreEntriesThan32BitsCount) {
  if (detail::environment("SUMFACT_TEST_LARGE") != "1") {
    GTEST_SKIP() << "needs 8.6 GB: set SUMFACT_TEST_LARGE=1";
  }
  constexpr int elements = 466034;
  const View<float***> u("u", elements, 3, 8);
  const auto host = Kokkos::create_mirror_view(u);
  for (std::size_t k = 0; k < host.size(); ++k) {
    const auto side = [&](int bit) { return (k >> bit) % 2 == 0 ? -1.0F : 1.0F; };
    host.data()[k] = side(0) + 2 * side(1) + 3 * side(2);
  }
  Kokkos::deep_copy(u, host);
  const View<float****> du("du", elements, 3, 3, 512);
  make<float>(3, 2, 8).grad(exec_, u, du);
  for (int d = 0; d < 3; ++d) {
    const View<float*> last(du.data() + du.size() - std::size_t{512} * (3 - d), 512);
    EXPECT_THAT(words_of(last),
                testing::Each(testing::FloatNear(static_cast<float>(d + 1), 1e-5F)));
  }
}

INSTANTIATE_ON_EACH_PATH(Views);

using BadArguments = OnEachPath;

TEST_P(BadArguments, AreNamedAndNothingIsWritten) {
  const auto basis = make(3, 4, 5);
  const auto u = filled<double***>(1, 2, 3, 64);
  const auto uq = filled<double***>(5, 2, 3, 125);
  const auto du = filled<double****>(5, 2, 3, 2, 125);
  EXPECT_REFUSED(basis.interp(exec_, filled<double***>(1, 2, 3, 60), uq),
                 "sumfact::TensorBasis::interp: expected u to have extents (elem = 2, comp = 3, "
                 "node = 64), got (2, 3, 60)");
  EXPECT_REFUSED(basis.interp(exec_, filled<double***>(1, 3, 3, 64), uq), "uq to have extents");
  EXPECT_REFUSED(basis.interp(exec_, filled<double***>(1, 2, 1, 64), uq), "comp = 1");
  EXPECT_REFUSED(basis.interp(exec_, View<double***>(), uq), "elem = 0");
  EXPECT_REFUSED(basis.grad(exec_, u, du), "dir = 3, point = 125), got (2, 3, 2, 125)");
  EXPECT_REFUSED(basis.grad_transpose(exec_, du, u), "grad_transpose: expected du");
  EXPECT_REFUSED(basis.interp_transpose(exec_, u, uq), "interp_transpose: expected uq");
  EXPECT_REFUSED(basis.interp(exec_, u, uq, static_cast<Update>(2)), "overwrite or add, got 2");
  EXPECT_REFUSED(basis.weights(exec_, Kokkos::subview(u, all, 0, all)),
                 "point = 125), got (2, 64)");
  EXPECT_REFUSED(basis.interp(exec_, View<double***>(static_cast<double*>(nullptr), 2, 3, 64), uq),
                 "null pointer");
  EXPECT_REFUSED(basis.describe(Op::grad, u, uq), "du to have extents");
  EXPECT_REFUSED(basis.describe(Op::weights, u, uq), "expected 1 of its Views");
  EXPECT_REFUSED(basis.axis(3), "from 0 to 2, got 3");
  EXPECT_THAT(words_of(u), testing::Each(1));
  EXPECT_THAT(words_of(uq), testing::Each(5));
  EXPECT_THAT(words_of(du), testing::Each(5));
}

TEST_P(BadArguments, ThatOverlapAreRefused) {
  const auto basis = make(1, 2, 2);
  const auto words = filled<double**>(1, 6, 2);
  const auto rows = [&](int first) {
    return Kokkos::subview(words, std::pair(first, first + 3), all);
  };
  EXPECT_REFUSED(basis.interp(exec_, words, words), "overlap");
  EXPECT_REFUSED(basis.interp(exec_, rows(0), rows(2)), "overlap");
  EXPECT_REFUSED(basis.interp(exec_, rows(2), rows(0)), "overlap");
  const View<double**, Kokkos::LayoutStride> folded(words.data(), Kokkos::LayoutStride(3, 0, 2, 1));
  EXPECT_REFUSED(basis.interp(exec_, rows(3), folded), "distinct in memory");
  const auto columns = [&](int first) {
    return Kokkos::subview(View<double**>(words.data(), 3, 4), all, std::pair(first, first + 2));
  };
  EXPECT_REFUSED(basis.interp(exec_, columns(0), columns(1)), "overlap");
  EXPECT_REFUSED(basis.interp(exec_, columns(2), columns(1)), "overlap");
  const auto strided = [&](int first, int row, int column) {
    return View<double**, Kokkos::LayoutStride>(words.data() + first,
                                                Kokkos::LayoutStride(2, row, 2, column));
  };
  EXPECT_REFUSED(basis.interp(exec_, strided(0, 5, 2), strided(1, 3, 4)), "overlap");  // Only at 5.
  EXPECT_THAT(words_of(words), testing::Each(1));
  EXPECT_NO_THROW(basis.interp(exec_, columns(0), columns(2)));
  EXPECT_NO_THROW(basis.interp(exec_, rows(0), rows(3)));
  EXPECT_NO_THROW(basis.interp(exec_, folded, rows(3)));  // An input may repeat itself.
}

TEST_P(BadArguments, PastTheLimitsMakeNoBasis) {
  EXPECT_REFUSED(make(0, 2, 2), "from 1 to 3, got 0");
  EXPECT_REFUSED(make(4, 2, 2), "from 1 to 3, got 4");
  EXPECT_REFUSED(make(2, 33, 2), "at most 32 nodes and points on an axis in 2D, got 33 and 2");
  EXPECT_REFUSED(make(3, 2, 33), "at most 32");
  EXPECT_REFUSED(TensorBasis<double>(exec_, std::vector<Basis1D>{}), "got 0");
  EXPECT_REFUSED(TensorBasis<float>(exec_, 1, Basis1D::from_tables({1e300}, {0}, gauss(1))),
                 "fit the scalar type");
}

INSTANTIATE_ON_EACH_PATH(BadArguments);

}  // namespace
}  // namespace sumfact::tests::views_test
