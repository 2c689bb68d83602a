// The inverse mass against the mass operator.
#include "support/meshes.hpp"

namespace sumfact::tests::inverse_mass_test {
namespace {

struct Mass {
  template <class At, class Point>
  KOKKOS_FUNCTION void operator()(const At& /*at*/, const Point& u, Point& v) const {
    v = u;
  }
};

class Inverses : public OperatorsOnEachPath {
 protected:
  /// A discontinuous space in a random order, with signs, and with one unknown that it leaves out.
  static Restriction<> shuffled(Dice& dice, int nodes) {
    const HostMatrix<int> indices("indices", dice.elements(), nodes);
    const HostMatrix<int> signs("signs", dice.elements(), nodes);
    std::iota(indices.data(), indices.data() + indices.size(), 0);
    std::shuffle(indices.data(), indices.data() + indices.size(), std::mt19937(dice.roll(100)));
    std::generate_n(signs.data(), signs.size(), [&] { return 2 * dice.roll(2) - 1; });
    return Restriction<>(Exec(), indices, std::ssize(indices) + 1).with_signs(Exec(), signs);
  }

  /// It must give back three components, in one layout and then added in another.
  template <class Scalar, int Dim>
  static void expect_inverse(const InverseMass<Scalar>& inverse, const Geometry<Scalar, Dim>& mesh,
                             const TensorBasis<Scalar>& basis, const Restriction<>& own,
                             double roundings = 300) {
    const auto u = field<Values<Scalar, Dim, 3>>(basis, own);
    const int unknowns = own.num_unknowns();
    const View<Scalar*> entries = Dice(1, 1).reals<Scalar>(3 * unknowns);
    const View<Scalar**> weak("weak", unknowns, 3);
    make_operator(Exec(), mesh, inputs(u), outputs(u), Mass{})
        .apply(Exec(), View<Scalar**>(entries.data(), unknowns, 3), weak);
    const auto y = filled<Scalar**, Kokkos::LayoutLeft>(NAN, unknowns, 3);
    inverse.apply(Exec(), weak, y);
    inverse.apply(Exec(), weak, y, Update::add);
    const std::vector<Scalar> x = words_of(entries);
    const std::vector<Scalar> twice = words_of(y);
    for (int k = 0; k < 3 * unknowns; ++k) {
      const double expected = k / 3 < own.num_elements() * own.num_nodes() ? x[k] : 0;
      ASSERT_NEAR(twice[k % 3 * unknowns + k / 3] / 2, expected, roundings * epsilon<Scalar>)
          << "at " << k << " of " << inverse.describe();
    }
    const Report report = cross_check(Exec(), inverse);
    EXPECT_TRUE(report.passed()) << report;
  }

  /// One quadrilateral whose upper side is `ratio` times as long as its lower one.
  static std::vector<ElementMap<2>> trapezoid(double ratio) {
    return {[=](const Position<2>& xi) {
      return Position<2>{xi[0] * std::lerp(1, ratio, (1 + xi[1]) / 2), xi[1]};
    }};
  }
};

TEST_P(Inverses, UndoTheMassOnCurvedAndMirroredElements) {
  for_each_scalar_and_dim([&]<class Scalar, class Dim>(Scalar /*zero*/, Dim /*dim*/) {
    Dice dice(Dim::value, 20);
    for (const Basis1D& line : {lagrange({.nodes = 3, .points = 3}), collocated_basis(3),
                                lagrange({.nodes = 3, .points = 4})}) {
      const TensorBasis<Scalar> basis(exec_, Dim::value, line, options());
      const auto mesh = dice.geometry<Scalar, Dim::value>(basis, line);
      const Restriction<> own = shuffled(dice, basis.num_nodes());
      const InverseMass<Scalar> inverse(exec_, mesh, basis, own);
      EXPECT_EQ(inverse.describe().kernel.find("steps") != std::string::npos,
                line.num_points() == 4);
      expect_inverse(inverse, mesh, basis, own, 1000);
    }
  });
}

TEST_P(Inverses, TakeAxesThatDifferAndTablesWithNoNodes) {
  const std::vector<Basis1D> axes{without_nodes(lagrange_on({-1, 0.2, 0.9}, gauss(4))),
                                  lagrange({.nodes = 1, .points = 4})};
  const TensorBasis<double> basis(exec_, axes, options());
  const SmallMesh<double, 2> mesh(make(2, 2, 4), trapezoid(3));
  expect_inverse(InverseMass<double>(exec_, mesh.geometry, basis, discontinuous(1, 3)),
                 mesh.geometry, basis, discontinuous(1, 3));
}

TEST_P(Inverses, FollowAMoveBetweenAffineAndDistortedShapes) {
  for (const int points : {4, 6}) {
    const SmallMesh<double, 2> mesh(make(2, 4, points), trapezoid(1));
    const Restriction<> own = discontinuous(1, 16);
    const InverseMass<double> inverse(exec_, mesh.geometry, mesh.basis, own);
    for (const double ratio : {1.0, 1.01, 1e4, 1.0}) {
      mesh.geometry.move(exec_, coordinates_of<double, 2>(mesh.basis.axis(0), trapezoid(ratio)));
      EXPECT_EQ(inverse.describe().kernel.find("steps") != std::string::npos,
                points > 4 && ratio > 1);
      expect_inverse(inverse, mesh.geometry, mesh.basis, own);
      const View<double*> x("x", 16);
      const View<double*> y("y", 16);
      EXPECT_EQ(allocations_and_fences([&] { inverse.apply(exec_, x, y); }), 0);
    }
  }
}

TEST_P(Inverses, RefuseWhatHasNone) {
  const SmallMesh<double, 2> mesh(make(2, 2, 2), trapezoid(2));
  const auto make_on = [&](const TensorBasis<double>& basis, const Restriction<>& own) {
    return InverseMass<double>(exec_, mesh.geometry, basis, own);
  };
  const Restriction<> own = discontinuous(1, 4);
  EXPECT_REFUSED(make_on(mesh.basis, Restriction<>(exec_, rows_of<4>({0, 2, 1, 2}), 3)),
                 "unknown 2 of element 0 is shared");
  EXPECT_REFUSED(make_on(mesh.basis, own.constrained(exec_, filled<bool*>(1, 4))), "no mask");
  EXPECT_REFUSED(make_on(make(2, 3, 2), discontinuous(1, 9)), "2 points and 3 nodes on axis 0");
  EXPECT_REFUSED(make_on(make(2, 2, 3), own), "quadrature points");
  EXPECT_REFUSED(make_on(mesh.basis, discontinuous(2, 4)), "on the 1 elements");
  const auto x = filled<double**>(1, 4, 2);
  EXPECT_REFUSED(make_on(mesh.basis, own).apply(exec_, x, x), "overlap");
  EXPECT_REFUSED(make_on(mesh.basis, own).apply(exec_, x, View<double*>("y", 4)), "extents");
  EXPECT_THAT(words_of(x), testing::Each(1));

  const TensorBasis<double> ends(
      exec_, 2, lagrange({.nodes = 2, .points = 3, .point_rule = Rule::lobatto}), options());
  const SmallMesh<double, 2> sliver(ends, trapezoid(1e7));
  EXPECT_REFUSED(InverseMass<double>(exec_, sliver.geometry, ends, own),
                 "vary by a factor of at most");
}

INSTANTIATE_WITH_HIP_EXTENDED(Inverses);

}  // namespace
}  // namespace sumfact::tests::inverse_mass_test
