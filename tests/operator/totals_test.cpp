// Integrals, maxima and point data against exact values, and what they refuse.
#include "support/matrices.hpp"
#include "support/meshes.hpp"

namespace sumfact::tests::totals_test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Pointwise;
using At = Site<double, 2>;
using One = Values<double, 2>;

struct Moments {
  template <class Scalar>
  KOKKOS_FUNCTION void operator()(const Site<Scalar, 2>& at, Scalar& measure,
                                  Tensor<Scalar, 2, 2>& flux, Tensor<Scalar, 2>& most) const {
    measure = 1;
    flux = outer(as_tensor(at.x), as_tensor(at.normal)) * Tensor<Scalar, 2, 2>{{{1, 2}, {3, 4}}};
    most = {-1 - static_cast<Scalar>(at.element), static_cast<Scalar>(at.point)};
  }
};

struct Copy {
  KOKKOS_FUNCTION void operator()(const At& /*at*/, const One& u, double& sum, double& most) const {
    sum = most = u.value[0];
  }
};

/// It writes a number that tells its row and its point, and scales a field by its old value.
struct Remember {
  double factor = 1;

  KOKKOS_FUNCTION void operator()(const At& at, const One& u, double old, One& v,
                                  double& next) const {
    v.value[0] = old * u.value[0];
    next = factor * (100 * (at.face < 0 ? at.element : at.face) + at.point + 1);
  }
};

/// Four cells that fill the region 0 <= x <= 2, x^2 <= y <= x^2 + 3, whose area is 6.
class Totals : public OnEachPath {
 protected:
  template <class Scalar>
  SmallMesh<Scalar, 2> bent(int cells = 2) const {
    return {make<Scalar>(2, 3, 3), grid_of<2>(cells, [](const Position<2>& x) {
              return Position<2>{2 * x[0], 4 * x[0] * x[0] + 3 * x[1]};
            })};
  }

  template <class Scalar = double, class Domain>
  Operator<Scalar> moments(const Domain& domain) const {
    return make_operator(
        exec_, domain, inputs(),
        outputs(integral<Scalar>(), integral<Tensor<Scalar, 2, 2>>(), maximum<Tensor<Scalar, 2>>()),
        Moments{});
  }

  template <class Domain>
  Operator<double> remembering(const Domain& domain, const View<double**>& old,
                               const View<double**>& next, double factor = 1) const {
    return make_operator(exec_, domain, inputs(u_, point_data<double>(old)),
                         outputs(u_, point_data<double>(next)), Remember{factor});
  }

  CellList<double, 2> cells(const std::vector<int>& list) const {
    return mesh_.geometry.cells(exec_, view_of(list));
  }

  SmallMesh<double, 2> mesh_ = bent<double>();
  Field<One> u_ = field<One>(mesh_.basis, discontinuous(4, 9));
  View<double*> x_ = filled<double*>(2, 36);
  View<double*> y_{"y", 36};
  View<double**> old_ = filled<double**>(3, 4, 9);
  View<double**> next_ = filled<double**>(-1, 4, 9);
  std::tuple<View<double*>, View<double*>, View<double*>> sums_{
      filled<double*>(NAN, 1), filled<double*>(NAN, 4), filled<double*>(NAN, 2)};
};

TEST_P(Totals, AreExactAndJoinedBySumsAndUpdates) {
  const auto& [measure, flux, most] = sums_;
  moments(mesh_.geometry).apply(exec_, std::tie(), sums_);
  EXPECT_THAT(words_of(measure), all_near(6));
  EXPECT_THAT(words_of(most), ElementsAre(-1, 8));
  const Operator<double> both = moments(cells({3, 2})) + moments(cells({1}));
  both.apply(exec_, std::tie(), sums_);
  EXPECT_THAT(words_of(measure), all_near(4.5));
  EXPECT_THAT(words_of(most), ElementsAre(-2, 8));
  Kokkos::deep_copy(most, 5);
  EXPECT_EQ(allocations_and_fences([&] { both.apply(exec_, std::tie(), sums_, Update::add); }), 0);
  EXPECT_THAT(words_of(measure), all_near(9));
  EXPECT_THAT(words_of(most), ElementsAre(5, 8));

  // By the divergence theorem, the integral of x n' over the boundary is the area times the
  // identity.
  const auto outside = rows_of<2>({0, 0, 2, 0, 1, 1, 3, 1, 0, 2, 1, 2, 2, 3, 3, 3});
  moments(mesh_.geometry.boundary(exec_, outside)).apply(exec_, std::tie(), sums_);
  EXPECT_THAT(words_of(flux), Pointwise(DoubleNear(1e-12), {6, 12, 18, 24}));
}

TEST_P(Totals, OfNoPointsAreZeroAndTheLowestNumber) {
  moments(cells({})).apply(exec_, std::tie(), sums_);
  EXPECT_THAT(words_of(std::get<1>(sums_)), Each(0));
  EXPECT_THAT(words_of(std::get<2>(sums_)), Each(std::numeric_limits<double>::lowest()));
}

TEST_P(Totals, ShowANaNOfEitherSign) {
  const auto a = make_operator(exec_, mesh_.geometry, inputs(u_),
                               outputs(integral<double>(), maximum<double>()), Copy{});
  const View<double*> both("both", 2);
  const auto y =
      std::tuple(Kokkos::subview(both, std::pair(0, 1)), Kokkos::subview(both, std::pair(1, 2)));
  a.apply(exec_, x_, y);
  EXPECT_THAT(words_of(both), Pointwise(DoubleNear(1e-12), {12, 2}));
  for (const double nan : {std::nan(""), -std::nan("")}) {
    Kokkos::deep_copy(Kokkos::subview(x_, 20), nan);
    a.apply(exec_, x_, y);
    a.apply(exec_, filled<double*>(1, 36), y, Update::add);
    EXPECT_THAT(words_of(both), Each(testing::IsNan()));
  }
}

// In float, a running sum of so many equal terms would lose three digits.
TEST_P(Totals, EXTENDED(AreSummedInDouble)) {
  const View<float*> measure("measure", 1);
  moments<float>(bent<float>(150).geometry)
      .apply(exec_, std::tie(),
             std::tuple(measure, View<float*>("flux", 4), View<float*>("most", 2)));
  EXPECT_NEAR(words_of(measure)[0], 6, 5e-6);
}

TEST_P(Totals, RefuseMatricesAndOtherKindsOfOutput) {
  const Operator<double> a = moments(mesh_.geometry);
  const auto& [measure, flux, most] = sums_;
  EXPECT_REFUSED(a.apply(exec_, std::tie(), std::tie(measure, most, flux)),
                 "y[1] to have extents (entry = 4)");
  EXPECT_REFUSED(
      a.apply(exec_, std::tie(), std::tuple(measure, flux, View<double*>(flux.data() + 2, 2))),
      "overlap");
  EXPECT_THAT(words_of(measure), Each(testing::IsNan()));
  EXPECT_REFUSED(a.assemble(exec_), "no integral or maximum");
  EXPECT_REFUSED(a.diagonal(exec_, sums_), "no integral or maximum");
  const auto copying = [&](auto first, auto second) {
    return make_operator(exec_, mesh_.geometry, inputs(u_), outputs(first, second), Copy{});
  };
  EXPECT_REFUSED(copying(integral<double>(), maximum<double>()) +
                     copying(maximum<double>(), integral<double>()),
                 "(an integral of 1, a maximum of 1) and");
}

TEST_P(Totals, PointDataAreWrittenByAnApplyAloneAndOnlyInTheirRows) {
  const Operator<double> a = remembering(cells({2}), old_, next_);
  EXPECT_TRUE(cross_check(exec_, a).passed());
  expect_matrices(remembering(cells({2}), old_, View<double**>("other", 4, 9)));
  a.diagonal(exec_, y_);
  a.assemble(exec_);
  EXPECT_THAT(words_of(next_), Each(-1));

  const Setting on("SUMFACT_VERIFY", "1");
  Kokkos::deep_copy(y_, 0);
  (a + remembering(cells({0, 3}), old_, next_, 2)).apply(exec_, x_, y_, Update::add);
  const std::vector<double> found = words_of(next_);
  const std::vector<double> last_points{found[8], found[17], found[26], found[35]};
  EXPECT_THAT(last_points, ElementsAre(18, -1, 209, 618));
  const std::vector<double> y = words_of(y_);
  EXPECT_NEAR(std::accumulate(y.begin(), y.end(), 0.0), 3 * 2 * 4.5, 1e-12);

  const View<double**> on_faces("on_faces", 2, 3);
  remembering(mesh_.geometry.boundary(exec_, rows_of<2>({3, 1, 0, 2})), View<double**>("old", 2, 3),
              on_faces)
      .apply(exec_, x_, y_);
  EXPECT_THAT(words_of(on_faces), ElementsAre(1, 2, 3, 101, 102, 103));
}

TEST_P(Totals, PointDataMustHaveTheirExtentsAndOverlapNothing) {
  const auto& mesh = mesh_.geometry;
  EXPECT_REFUSED(remembering(cells({1}), View<double**>("old", 1, 9), next_),
                 "input 1: expected the point data to have extents (elem = 4, point = 9)");
  EXPECT_REFUSED(remembering(mesh, old_, View<double**>("next", 4, 8)), "output 1");
  EXPECT_REFUSED(remembering(mesh.boundary(exec_, rows_of<2>({3, 1})), old_, next_),
                 "(face = 1, point = 3)");
  EXPECT_REFUSED(remembering(mesh, next_, next_), "overlap");
  const Operator<double> a = remembering(mesh, old_, next_);
  EXPECT_REFUSED(a + remembering(cells({1}), old_, next_, 2), "overlap");
  EXPECT_REFUSED(remembering(cells({0}), old_, next_) + remembering(cells({1}), next_, old_),
                 "overlap");
  EXPECT_REFUSED(a.apply(exec_, x_, View<double*>(old_.data(), 36)), "the point data of an input");
  EXPECT_REFUSED(a.apply(exec_, View<double*>(next_.data(), 36), y_),
                 "the point data of an output");
  EXPECT_THAT(words_of(next_), Each(-1));
}

INSTANTIATE_WITH_HIP_EXTENDED(Totals);

}  // namespace
}  // namespace sumfact::tests::totals_test
