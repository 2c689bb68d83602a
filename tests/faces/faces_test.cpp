// Operators on faces, on fields whose traces are known, and against the reference.
#include "support/matrices.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::faces_test {
namespace {

using testing::ElementsAre;

/// The square of how far both sides are from the field 1 + x + 2 y + 3 z.
template <int Dim>
struct MissOfBothSides {
  using In = ValuesAndGradients<double, Dim>;
  using Out = Values<double, Dim>;

  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Sides<In>& u,
                                  Sides<Out>& v) const {
    v.minus.value[0] = miss(at, u.minus);
    v.plus.value[0] = miss(at, u.plus);
  }

  KOKKOS_FUNCTION static double miss(const Site<double, Dim>& at, const In& u) {
    double value = u.value[0] - 1;
    double sum = 0;
    for (int i = 0; i < Dim; ++i) {
      value -= (1 + i) * at.x[i];
      sum += (u.grad[0][i] - 1 - i) * (u.grad[0][i] - 1 - i);
    }
    return sum + value * value;
  }
};

/// On faces it gives x . n / Dim, and on cells 1. Gauss's theorem says that both have one integral.
template <int Dim>
struct Volume {
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, Values<double, Dim>& v) const {
    v.value[0] = at.face < 0 ? 1 : 0;
    for (int i = 0; i < Dim; ++i) {
      v.value[0] += at.x[i] * at.normal[i] / Dim;
    }
  }
};

Basis1D lopsided(int points) { return lagrange_on({0.7, -0.8, 0.1}, gauss(points)); }

template <int Dim>
void expect_exact_traces(const std::vector<Basis1D>& axes, int step, double bend) {
  const TurnedPairs<Dim> mesh(step, bend);
  const auto geometry = mesh.geometry(axes, {.path = Path::portable});
  const TensorBasis<double> basis(Exec(), axes, {.path = Path::portable});
  const Restriction<> all = mesh.discontinuous(basis.num_nodes());
  const auto nodal = mesh.interpolate(axes, 1, [](const auto& x, int) {
    const double slopes[] = {1, 2, 3};
    return std::inner_product(x.begin(), x.end(), slopes, 1.0);
  });
  const auto v = field<Values<double, Dim>>(basis, all);
  const auto miss = make_operator(Exec(), geometry.interior(Exec(), mesh.pairs()),
                                  inputs(field<ValuesAndGradients<double, Dim>>(basis, all)),
                                  outputs(v), MissOfBothSides<Dim>{});
  EXPECT_NEAR(integral_of(miss, view_of<double>({nodal.data(), nodal.data() + nodal.size()})), 0,
              1e-21);
  EXPECT_GT(integral_of(miss, View<double*>("zero", nodal.size())), 1) << "the control";

  const auto volume = [&](const auto& domain) {
    return integral_of(make_operator(Exec(), domain, inputs(), outputs(v), Volume<Dim>{}),
                       std::tie());
  };
  EXPECT_NEAR(volume(geometry.boundary(Exec(), mesh.sides())) / volume(geometry), 1, 1e-11);
}

TEST(Faces, EXTENDED(HaveExactTracesInEveryOrientation)) {
  const Basis1D line = lagrange({.nodes = 3, .points = 4});
  expect_exact_traces<1>({line}, 1, 0.05);
  expect_exact_traces<2>({line, line}, 1, 0.05);
  expect_exact_traces<3>({line, line, line}, 1, 0.05);
}

TEST(Faces, NeedNoNodesOnThemAndNoAxesAlike) {
  const Basis1D inner = lagrange({.nodes = 4, .points = 4, .node_rule = Rule::gauss});
  expect_exact_traces<2>({lopsided(4), inner}, 1, 0.05);
  expect_exact_traces<3>({lagrange({.nodes = 2, .points = 4}), lopsided(4), inner}, 101, 0);
}

class FacesOnEachPath : public OnEachPath {};

TEST_P(FacesOnEachPath, AgreeWithTheReferenceAndHaveMatrices) {
  using U = ValuesAndGradients<double, 2, 2>;
  using P = Values<double, 2>;
  const auto basis = make(2, 3, 3);
  const TurnedPairs<2> mesh(29, 0.05);
  const auto geometry = mesh.geometry({2, basis.axis(0)}, {.path = GetParam()});
  for (unsigned seed = 0; seed < (GetParam() == Path::hip ? 1 : 4); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice = Dice(seed, 1).on_elements(mesh.elements());
    const Restriction<> all =
        seed % 2 == 0 ? mesh.discontinuous(9, Scatter::repeatable) : dice.chain(9);
    const auto u = field<U>(basis, dice.with_signs_and_mask(all, 2));
    const auto p = dice.field<P>(basis);
    const auto both = [&](Mixing physics) {
      return make_operator(exec_, geometry.interior(exec_, mesh.pairs()), inputs(u, p),
                           outputs(u, p), physics) +
             make_operator(exec_, geometry.boundary(exec_, mesh.sides()), inputs(u, p),
                           outputs(u, p), physics);
    };
    const Report report = cross_check(exec_, both({}));
    EXPECT_TRUE(report.passed()) << report;
    if (GetParam() == Path::portable) {
      expect_matrices<2>(both({.is_linear = true}));
    }
  }
}

INSTANTIATE_WITH_HIP_EXTENDED(FacesOnEachPath);

using Point = Values<double, 2>;

/// Writes what a Site says to (face, point, entry).
struct Record {
  View<double***> sites;

  KOKKOS_FUNCTION void operator()(const Site<double, 2>& at, const Point& u, Point& v) const {
    const double entries[] = {1.0 * at.element, at.x[0],      at.x[1],
                              at.normal[0],     at.normal[1], at.dx};
    for (int k = 0; k < 6; ++k) {
      sites(at.face, at.point, k) = entries[k];
    }
    v = u;
  }
};

struct Swap {
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& /*at*/, const Sides<Point>& u,
                                  Sides<Point>& v) const {
    v = {u.plus, u.minus};
  }
};

/// Two rectangles of 2 x 1 side by side, in a basis on [0, 1] whose points are its nodes.
class FacesOfRectangles : public testing::Test {
 protected:
  Geometry<double, 2> geometry(const BasisVerbs<double, Exec>& shape, double height = 1) const {
    const double x[] = {0, 2, 0, 2, 0, 0, 1, 1, 2, 4, 2, 4, 0, 0, 1, height};
    return {exec_, shape,
            Kokkos::View<const double***, Kokkos::LayoutRight, Kokkos::HostSpace>(x, 2, 2, 4)};
  }

  static TensorBasis<double> basis_of(const Basis1D& first, const Basis1D& second) {
    return {Exec(), {first, second}, {.path = Path::portable}};
  }

  Exec exec_;
  Basis1D line_ = lagrange_on({0, 1}, {{0, 1}, {0.5, 0.5}});
  TensorBasis<double> basis_ = basis_of(line_, line_);
  Restriction<> all_{exec_, rows_of<4>({0, 1, 2, 3, 4, 5, 6, 7}), 8};
  Field<Point> u_ = field<Point>(basis_, all_);
  View<double*> y_ = filled<double*>(9, 8);
};

TEST_F(FacesOfRectangles, TellThePhysicsWhereItIsAndReadOnlyTheirOwnNodes) {
  const View<double***> sites("sites", 2, 2, 6);
  const BoundaryFaces<double, 2> faces = geometry(basis_).boundary(exec_, rows_of<2>({1, 1, 0, 2}));
  make_operator(exec_, faces, inputs(u_), outputs(u_), Record{sites})
      .apply(exec_, view_of<double>({1, 2, NAN, NAN, NAN, 6, NAN, 8}), y_);
  EXPECT_THAT(words_of(y_), ElementsAre(1, 2, 0, 0, 0, 3, 0, 4));
  EXPECT_THAT(words_of(sites), ElementsAre(1, 4, 0, 1, 0, 0.5, 1, 4, 1, 1, 0, 0.5, 0, 0, 0, 0, -1,
                                           1, 0, 2, 0, 0, -1, 1));
}

TEST_F(FacesOfRectangles, MayBePeriodicOrNone) {
  const auto apply = [&](const std::vector<int>& pairs) {
    const InteriorFaces<double, 2> faces = geometry(basis_).interior(exec_, rows_of<4>(pairs));
    make_operator(exec_, faces, inputs(u_), outputs(u_), Swap{})
        .apply(exec_, view_of<double>({2, 4, 6, 8, 10, 12, 14, 16}), y_);
    return words_of(y_);
  };
  EXPECT_THAT(apply({1, 1, 0, 0}), ElementsAre(6, 0, 8, 0, 0, 1, 0, 3));
  EXPECT_THAT(apply({0, 3, 0, 2}), ElementsAre(6, 8, 2, 4, 0, 0, 0, 0));
  EXPECT_THAT(apply({}), testing::Each(0));
}

TEST_F(FacesOfRectangles, AreRefusedByName) {
  const auto mesh = geometry(basis_);
  EXPECT_REFUSED(mesh.boundary(exec_, rows_of<2>({0, 0, 2, 1})),
                 "got element 2 and side 1 in face 1");
  EXPECT_REFUSED(mesh.boundary(exec_, rows_of<2>({0, 4})), "a side from 0 to 3");
  EXPECT_REFUSED(mesh.interior(exec_, rows_of<2>({0, 1})), "pairs to have extents");
  EXPECT_REFUSED(mesh.interior(exec_, rows_of<4>({0, 1, 0, 1})), "side 1 of element 0 twice");
  EXPECT_REFUSED(mesh.interior(exec_, rows_of<4>({0, 1, 1, 2})),
                 "both sides of face 0 to have the same corners");
  EXPECT_REFUSED(geometry(basis_, 1 + 1e-5).interior(exec_, rows_of<4>({0, 0, 1, 1})),
                 "same corners");
  EXPECT_NO_THROW(geometry(basis_, 1 + 9e-8).interior(exec_, rows_of<4>({0, 0, 1, 1})));

  const auto side = [&](const BasisVerbs<double, Exec>& shape) {
    return geometry(shape).boundary(exec_, rows_of<2>({0, 1}));
  };
  EXPECT_REFUSED(side(dense_basis_of<double>({2, line_}, {.path = Path::portable})),
                 "no tensor basis");
  EXPECT_REFUSED(side(basis_of(line_, lagrange_on({0, 1}, {{0.5}, {0.1}}))),
                 "the weights of axis 1");
  EXPECT_REFUSED(side(basis_of(line_, lagrange_on({0, 1}, {{0.2, 0.8}, {1, 1}}))),
                 "the weights of axis 1");
  const auto radau = basis_of(line_, lagrange_on({0, 1}, {{0, 2.0 / 3}, {0.25, 0.75}}));
  EXPECT_NO_THROW(side(radau));
  EXPECT_REFUSED(geometry(radau).interior(exec_, rows_of<4>({0, 1, 1, 0})),
                 "one symmetric rule on all axes");
  const auto bare = field<Point>(basis_of(without_nodes(line_), line_), all_);
  EXPECT_REFUSED(make_operator(exec_, side(basis_), inputs(bare), outputs(u_), Record{}),
                 "input 0 cannot be evaluated on faces: axis 0 has no nodes");
}

}  // namespace
}  // namespace sumfact::tests::faces_test
