// Sets of points as applications have them, and results that are known in closed form.
#include <cmath>

#include "support/paths.hpp"

namespace sumfact::tests::sets_test {
namespace {

auto are(const std::vector<double>& values) {
  return testing::Pointwise(testing::DoubleNear(1e-14), values);
}

/// `values` as the rows of a matrix.
View<double**> matrix(std::size_t columns, const std::vector<double>& values) {
  View<double**> view("matrix", values.size() / columns, columns);
  Kokkos::deep_copy(View<double*>(view.data(), view.size()), view_of(values));
  return view;
}

class PointSets : public OnEachPath {
 protected:
  Points<double> in_1d(const std::vector<double>& x, const std::vector<int>& offsets) const {
    return {exec_, matrix(1, x), view_of(offsets)};
  }

  TensorBasis<double> from_tables(std::vector<double> b, std::vector<double> g,
                                  const std::vector<double>& x) const {
    return {
        exec_, 1, Basis1D::from_tables(std::move(b), std::move(g), {x, x}), {.path = GetParam()}};
  }
};

TEST_P(PointSets, PaddingIsNotSummedIntoATranspose) {
  const auto x = matrix(3, {-1, 0, 1, 0.5, NAN, NAN});
  const PaddedPoints<double> at(exec_, View<double***>(x.data(), 2, 1, 3), view_of<int>({3, 1}));
  const auto u = filled<double**>(NAN, 2, 2);
  make(1, 2, 2).interp_transpose(exec_, at, filled<double**>(1, 2, 3), u);
  EXPECT_THAT(words_of(u), are({1.5, 1.5, 0.25, 0.75}));
}

TEST_P(PointSets, ElementsWithNoPointsGetZeros) {
  const auto u = filled<double**>(NAN, 3, 2);
  make(1, 2, 2).interp_transpose(exec_, in_1d({0, 0.5}, {0, 0, 2, 2}), filled<double*>(1, 2), u);
  EXPECT_THAT(words_of(u), are({0, 0, 0.75, 1.25, 0, 0}));
}

TEST_P(PointSets, MoreNodesThanQuadraturePointsStayExactAndExtrapolate) {
  const double node = std::pow(0.2, 1.5);
  const auto up = filled<double*>(NAN, 2);
  make(1, 4, 2).interp(exec_, in_1d({0.5, 2}, {0, 2}), matrix(4, {-1, -node, node, 1}), up);
  EXPECT_THAT(words_of(up), are({0.125, 8}));
}

TEST_P(PointSets, AliasTheirCoordinatesAndCopyTheirOffsets) {
  const auto x = matrix(1, {0, 0, 7});  // The last row is spare room.
  const auto offsets = view_of<int>({0, 1, 2});
  const Points<double> at(exec_, x, offsets);
  Kokkos::deep_copy(x, 0.5);
  Kokkos::deep_copy(offsets, -1);
  const auto up = filled<double*>(9, 3);
  make(1, 2, 2).interp(exec_, at, matrix(2, {0, 4, 0, 8}), up);
  EXPECT_THAT(words_of(up), are({3, 6, 9}));
}

TEST_P(PointSets, ManyElementsShareATeam) {
  constexpr int elements = 20000;
  if (GetParam() == Path::hip && gpu_names().size() > 1) {
    GTEST_SKIP() << "so many blocks take too long on the emulator";
  }
  std::vector<int> offsets(elements + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  const auto u = filled<double**>(NAN, elements, 2);
  make(1, 2, 2).interp_transpose(exec_, in_1d(std::vector<double>(elements), offsets),
                                 filled<double*>(6, elements), u);
  EXPECT_THAT(words_of(u), all_near(3));
}

TEST_P(PointSets, UsersTablesServeIfTheyArePolynomials) {
  const auto at = in_1d({0.5}, {0, 1});
  const auto up = filled<double*>(5, 1);
  const auto u = matrix(1, {1});
  EXPECT_REFUSED(from_tables({1, 0, 1}, {-2, 1, 2}, {-1, 0, 1}).interp(exec_, at, u, up),
                 "cannot be evaluated at arbitrary points: axis 0");
  EXPECT_REFUSED(from_tables({0.5, 0.5}, {-0.5, 0.5}, {0}).interp(exec_, at, matrix(2, {1, 1}), up),
                 "Q >= P");
  EXPECT_THAT(words_of(up), are({5}));
  from_tables({1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}).interp(exec_, at, u, up);  // The one function x^2.
  EXPECT_THAT(words_of(up), are({0.25}));
}

TEST_P(PointSets, BadOffsetsAndCountsNameTheFirstBadElement) {
  EXPECT_REFUSED(in_1d({0, 0}, {1, 2}), "element 0 to start at 0, got 1");
  EXPECT_REFUSED(in_1d({0, 0}, {0, 1, 2, 1, 0}), "element 2 not to fall");
  EXPECT_REFUSED(in_1d({0, 0}, {0, 1, 3}),
                 "element 1 not to fall, nor to pass the 2 points of x, got 1 then 3");
  EXPECT_REFUSED(in_1d({0, 0}, {}), "got none");
  const View<double***> x("x", 3, 1, 2);
  EXPECT_REFUSED(PaddedPoints<double>(exec_, x, view_of<int>({2, 3, -1})),
                 "element 1 to have a count from 0 to its 2 slots, got 3");
  EXPECT_REFUSED(PaddedPoints<double>(exec_, x, view_of<int>({2, 2})), "expected 3 counts");
}

TEST_P(PointSets, BadArgumentsAreNamedAndNothingIsWritten) {
  const auto basis = make(1, 2, 2);
  const auto x = matrix(1, {0, 0});
  const Points<double> at(exec_, x, view_of<int>({0, 2}));
  const auto u = filled<double**>(1, 1, 2);
  const auto up = filled<double*>(5, 2);
  EXPECT_REFUSED(basis.interp(exec_, at, filled<double**>(1, 2, 2), up), "(elem = 1, node = 2)");
  EXPECT_REFUSED(basis.interp(exec_, at, u, filled<double*>(1, 3)),
                 "up to have extents (point = 2)");
  EXPECT_REFUSED(basis.interp_grad(exec_, at, u, up, filled<double**>(1, 2, 3)), "dir = 1");
  EXPECT_REFUSED(make(2, 1, 1).weights(exec_, at, up),
                 "the points to have extents (point = 2, dir = 2)");
  EXPECT_REFUSED(basis.grad(exec_, at, u, x), "dup and the points to lie apart");
  EXPECT_REFUSED(basis.interp_grad(exec_, at, u, up, View<double**>(up.data(), 2, 1)), "overlap");
  EXPECT_REFUSED(basis.describe(Op::interp_grad), "expected Points or PaddedPoints");
  EXPECT_THAT(words_of(up), are({5, 5}));
}

INSTANTIATE_ON_EACH_PATH(PointSets);

TEST(PointsWithoutCompilation, FallBackUnlessThePathIsForced) {
  const Exec exec;
  if (!available(exec, Path::hip)) {
    GTEST_SKIP() << "this library has no HIP path";
  }
  use_gpu("");
  const Setting jit("SUMFACT_JIT", "off");
  const Points<double> at(exec, matrix(1, {0.5}), view_of<int>({0, 1}));
  const auto u = matrix(2, {0, 4});
  const auto up = filled<double*>(NAN, 1);
  const Basis1D line = lagrange({.nodes = 2, .points = 2});

  const TensorBasis<double> automatic(exec, 1, line);
  automatic.interp(exec, at, u, up);
  EXPECT_THAT(words_of(up), are({3}));
  EXPECT_EQ(automatic.describe(Op::interp).path, Path::hip);
  EXPECT_EQ(automatic.describe(Op::interp, at, u, up).path, Path::portable);
  EXPECT_THAT(automatic.describe(Op::interp, at).reason, testing::HasSubstr("SUMFACT_JIT"));
  const TensorBasis<double> forced(exec, 1, line, {.path = Path::hip});
  EXPECT_THROWS_WITH(forced.interp(exec, at, u, up), Unavailable, "SUMFACT_JIT");
}

}  // namespace
}  // namespace sumfact::tests::sets_test
