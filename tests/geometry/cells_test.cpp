// Operators on some cells of a mesh. operator/engines_test.cpp runs them on each fused kernel.
#include "support/matrices.hpp"
#include "support/meshes.hpp"
#include "support/random_operators.hpp"

namespace sumfact::tests::cells_test {
namespace {

using One = Values<double, 1>;
using testing::ElementsAre;

/// A mass operator, which is not linear in element 3. It marks the points that it is called at.
struct Marking {
  View<double**> marks;

  KOKKOS_FUNCTION void operator()(const Site<double, 1>& at, const One& u, One& v) const {
    marks(at.element, at.point) = at.x[0];
    v.value[0] = at.element == 3 ? u.value[0] * u.value[0] : u.value[0];
  }
};

/// Five elements of a line, whose points are their two nodes. Element e has length 2 (e + 1).
class Cells : public OnEachPath {
 protected:
  static View<double***> ends(double scale) {
    const View<double***> x("x", 5, 1, 2);
    Kokkos::deep_copy(
        View<double*>(x.data(), x.size()),
        view_of(std::vector{0.0, 2 * scale, 2 * scale, 6 * scale, 6 * scale, 12 * scale, 12 * scale,
                            20 * scale, 20 * scale, 30 * scale}));
    return x;
  }

  template <class Integer = int>
  Operator<double> on(const std::vector<Integer>& list, Scatter scatter = Scatter::atomic) const {
    const auto u = field<One>(basis_, discontinuous(5, 2, scatter));
    const Kokkos::View<const Integer*, Kokkos::HostSpace> on_host(list.data(), list.size());
    return make_operator(exec_, mesh_.cells(exec_, on_host), inputs(u), outputs(u), Marking{marks_},
                         marks_);
  }

  std::vector<double> applied(const Operator<double>& a, Update update = Update::overwrite) const {
    const auto y = filled<double*>(100, 10);
    a.apply(exec_, filled<double*>(1, 10), y, update);
    return words_of(y);
  }

  TensorBasis<double> basis_{exec_, 1, collocated_basis(2), {.path = GetParam()}};
  Geometry<double, 1> mesh_{exec_, basis_, ends(1)};
  View<double**> marks_ = filled<double**>(-1, 5, 2);
};

TEST_P(Cells, CountTheWholeMeshAndZeroTheRest) {
  const Operator<double> a = on<std::int64_t>({4, 1});
  const Report report = cross_check(exec_, a);
  EXPECT_TRUE(report.passed()) << report;
  EXPECT_THAT(words_of(marks_), testing::Each(-1));
  EXPECT_THAT(applied(a), ElementsAre(0, 0, 2, 2, 0, 0, 0, 0, 5, 5));
  EXPECT_THAT(words_of(marks_), ElementsAre(-1, -1, 2, 6, -1, -1, -1, -1, 20, 30));
  EXPECT_THAT(applied(a, Update::add),
              ElementsAre(100, 100, 102, 102, 100, 100, 100, 100, 105, 105));
  EXPECT_EQ(applied(a.unfused()), applied(a));
  EXPECT_EQ(applied(on({4, 1}, Scatter::repeatable)), applied(a));
}

TEST_P(Cells, MayBeAllOrNone) {
  EXPECT_THAT(applied(on({2, 0, 4, 3, 1})), ElementsAre(1, 1, 2, 2, 3, 3, 4, 4, 5, 5));
  EXPECT_THAT(applied(on({})), testing::Each(0));
  EXPECT_EQ(on({}).assemble(exec_).values.size(), 0);
}

TEST_P(Cells, FollowAMove) {
  const Operator<double> a = on({2});
  mesh_.move(exec_, ends(2));
  EXPECT_THAT(applied(a), ElementsAre(0, 0, 0, 0, 6, 6, 0, 0, 0, 0));
}

TEST_P(Cells, AreNamedByTheirNumberInTheMesh) {
  EXPECT_REFUSED(on({4, 3}).assemble(exec_), "nonlinear or affine in element 3");
  const auto u = field<One>(basis_, discontinuous(5, 2));
  const View<double**> too_few("too few", 4, 2);
  EXPECT_REFUSED(make_operator(exec_, mesh_.cells(exec_, view_of(std::vector{1})), inputs(u),
                               outputs(u), Marking{marks_}, too_few),
                 "all 5 elements, got 4");
}

TEST_P(Cells, RefuseARepeatOrAnElementOutOfRange) {
  EXPECT_REFUSED(on({2, 4, 0, 4, 2}),
                 "Geometry::cells: expected each element once, got element 4 in rows 1 and 3");
  EXPECT_REFUSED(on({0, 5}), "expected one of the 5 elements, got 5 in row 1");
  EXPECT_REFUSED(on({-1}), "got -1 in row 0");
  EXPECT_REFUSED(on<std::int64_t>({std::int64_t{1} << 32}), "got 4294967296 in row 0");
}

TEST_P(Cells, HaveDiagonalsAndMatrices) {
  using Point = ValuesAndGradients<double, 1, 2>;
  const auto basis = make(1, 3, 3);
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed, 7);
    const auto u = seed % 2 == 0 ? dice.field<Point>(basis)
                                 : field<Point>(basis, dice.with_signs_and_mask(dice.chain(3), 2));
    const auto mesh = dice.geometry<double, 1>(basis, basis.axis(0));
    expect_matrices(make_operator(exec_, mesh.cells(exec_, dice.partition()[0]), inputs(u),
                                  outputs(u), Mixing{.is_linear = true}));
  }
}

INSTANTIATE_ON_EACH_PATH(Cells);

}  // namespace
}  // namespace sumfact::tests::cells_test
