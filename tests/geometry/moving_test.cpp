// What a Geometry offers beyond its measure: moves, rotated pairs of faces, nodes and the inverse
// Jacobian.
#include "support/meshes.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::moving_test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// Three cells in a row, each of which is affine, multilinear or curved as `kinds` say. Their
/// common faces stay flat.
std::vector<ElementMap<3>> row_of(std::array<int, 3> kinds, double stretch) {
  std::vector<ElementMap<3>> maps;
  for (const int e : {0, 1, 2}) {
    maps.emplace_back([=](Position<3> xi) {
      const double free_end = e == 0 ? 1 - xi[0] : e == 2 ? 1 + xi[0] : 0;
      xi[0] += 2 * e + std::array{0.0, free_end * xi[1], 1 - xi[0] * xi[0]}[kinds[e]] / 8;
      return stretch * (oblique<3>() * xi);
    });
  }
  return maps;
}

class MovingMeshes : public OnEachPath {
 protected:
  using U = ValuesAndGradients<double, 3>;

  /// On the cells, two sides and both pairs.
  Operator<double> whole_on(const Geometry<double, 3>& mesh) const {
    const auto u = field<U>(basis_, discontinuous(3, 27, Scatter::repeatable));
    const auto on = [&](const auto& domain) {
      return make_operator(exec_, domain, inputs(u), outputs(u), Mixing{.is_linear = true});
    };
    return on(mesh) + on(mesh.boundary(exec_, rows_of<2>({0, 0, 1, 4}))) +
           on(mesh.interior(exec_, rows_of<4>({0, 1, 1, 0, 2, 0, 1, 1})));
  }

  std::vector<double> result_of(const Operator<double>& a) const {
    const View<double*> y("y", 81);
    a.apply(exec_, x_, y);
    return words_of(y);
  }

  HostCoordinates<double> coordinates(std::array<int, 3> kinds, double stretch) const {
    return coordinates_of<double, 3>(basis_.axis(0), row_of(kinds, stretch));
  }

  TensorBasis<double> basis_ = make(3, 3, 4);
  View<double*> x_ = Dice(1, 1).reals<double>(81);
};

TEST_P(MovingMeshes, TakeTheirFacesAndOperatorsAlong) {
  const Geometry<double, 3> mesh(exec_, basis_, coordinates({0, 0, 0}, 1));
  const Operator<double> a = whole_on(mesh);
  const Operator<double> unfused = a.unfused();
  const View<double*> diagonals[] = {View<double*>("moved", 81), View<double*>("new", 81)};
  double stretch = 1;
  for (const auto& kinds : {std::array{0, 0, 0}, {1, 2, 0}, {2, 0, 1}, {2, 2, 2}, {0, 0, 0}}) {
    const auto x = coordinates(kinds, stretch *= 1.5);
    const Geometry<double, 3> fresh(exec_, basis_, x);
    // Every other move is through a copy, from the device, and from a View with gaps.
    const View<double***, Kokkos::LayoutLeft> wide("wide", 4, 3, 27);
    const auto on_host = Kokkos::create_mirror_view(wide);
    const auto three = [](const auto& all) {
      return Kokkos::subview(all, std::pair{0, 3}, Kokkos::ALL, Kokkos::ALL);
    };
    Kokkos::deep_copy(three(on_host), x);
    Kokkos::deep_copy(wide, on_host);
    kinds[0] == 0 ? mesh.move(exec_, x) : Geometry<double, 3>(mesh).move(exec_, three(wide));
    Kokkos::deep_copy(x, NAN);
    Kokkos::deep_copy(wide, NAN);

    EXPECT_EQ(mesh.num_affine_elements(), std::ranges::count(kinds, 0));
    const Operator<double> expected = whole_on(fresh);
    EXPECT_EQ(result_of(a), result_of(expected));
    EXPECT_THAT(result_of(unfused),
                Pointwise(DoubleNear(1e-12 * std::pow(stretch, 3)), result_of(expected)));
    if (kinds[0] == 1) {
      const Report report = cross_check(exec_, a);
      EXPECT_TRUE(report.passed()) << report;
    }
    if (GetParam() == Path::portable) {
      a.diagonal(exec_, diagonals[0]);
      expected.diagonal(exec_, diagonals[1]);
      EXPECT_EQ(words_of(diagonals[0]), words_of(diagonals[1]));
    }
  }
}

TEST_P(MovingMeshes, KeepEveryBitIfAMoveIsRefused) {
  const Geometry<double, 3> mesh(exec_, basis_, coordinates({1, 2, 0}, 1));
  const Operator<double> a = whole_on(mesh);
  const std::vector<double> before = result_of(a);
  for (const auto& kinds : {std::array{1, 2, 0}, {2, 2, 2}}) {
    EXPECT_REFUSED(mesh.move(exec_, coordinates(kinds, -2)),
                   "element 0 is tangled or has turned over");
    EXPECT_EQ(result_of(a), before);
    const auto torn = coordinates(kinds, 2);
    torn(2, 1, 12) += 0.01;
    EXPECT_REFUSED(mesh.move(exec_, torn), "both sides of face 1 to have the same shape");
    EXPECT_EQ(result_of(a), before);
    // Faces that nothing uses any more are not kept, and so do not object.
    const Geometry<double, 3> other(exec_, basis_, coordinates(kinds, 1));
    other.interior(exec_, rows_of<4>({2, 0, 1, 1}));
    EXPECT_NO_THROW(other.move(exec_, torn));
  }
  EXPECT_REFUSED(mesh.move(exec_, HostCoordinates<double>("x", 2, 3, 27)), "elem = 3");
  EXPECT_EQ(mesh.num_affine_elements(), 1);
  EXPECT_TRUE(cross_check(exec_, a).passed());
}

// Turning the second element of a pair away, about any centre, changes nothing if its rotation is
// given. That holds for the outputs too, since the unknowns turn with their element.
TEST_P(MovingMeshes, TurnTheSecondSideOfAPeriodicPairBack) {
  const TurnedPairs<3> pairs(GetParam() == Path::hip ? 1201 : 211, 0.05);
  const Geometry<double, 3> joined = pairs.geometry({3, basis_.axis(0)}, {.path = GetParam()});
  const auto x =
      pairs.interpolate({3, basis_.axis(0)}, 3, [](const auto& at, int i) { return at[i]; });
  for (int k = 0; k < pairs.elements() / 2 * 27; ++k) {
    const int e = k / 27 * 2 + 1;
    const auto joined_at = detail::tabulate<3>([&](int i) { return x(e, i, k % 27); });
    const Position<3> away = transpose(oblique<3>()) * joined_at + Position<3>{5, -3, 1};
    for (int i = 0; i < 3; ++i) {
      x(e, i, k % 27) = away[i];
    }
  }
  const Geometry<double, 3> apart(exec_, basis_, x);
  EXPECT_REFUSED(apart.interior(exec_, pairs.pairs()), "needs its rotation");
  const auto periodic = apart.interior(exec_, pairs.pairs(), oblique<3>());
  const auto expect_alike = [&](const auto& u, int nodes) {
    const auto given = Dice(2, 1).reals<double>(pairs.elements() * nodes);
    const View<double*> y[] = {View<double*>("joined", given.size()),
                               View<double*>("apart", given.size())};
    const Mixing physics{.is_linear = true};
    make_operator(exec_, joined.interior(exec_, pairs.pairs()), inputs(u), outputs(u), physics)
        .apply(exec_, given, y[0]);
    const auto a = make_operator(exec_, periodic, inputs(u), outputs(u), physics);
    a.apply(exec_, given, y[1]);
    EXPECT_THAT(words_of(y[1]), Pointwise(DoubleNear(1e-11), words_of(y[0])));
    const Report report = cross_check(exec_, a);
    EXPECT_TRUE(report.passed()) << report;
  };
  expect_alike(field<U>(basis_, pairs.discontinuous(27)), 27);
  const Basis1D closed = lagrange({.nodes = 2, .points = 4});
  const Basis1D open = lagrange({.nodes = 1, .points = 4});
  if (GetParam() == Path::portable || !detail::is_host<Exec>) {
    const Options options{.path = GetParam()};
    expect_alike(
        field<VectorsAndCurls<double, 3>>(
            VectorBasis<double>::nedelec(exec_, 3, closed, open, options), pairs.discontinuous(12)),
        12);
    expect_alike(field<VectorsAndDivergences<double, 3>>(
                     VectorBasis<double>::raviart_thomas(exec_, 3, closed, open, options),
                     pairs.discontinuous(6)),
                 6);
  }
}

struct WeighByInverse {
  template <class Out>
  KOKKOS_FUNCTION void operator()(const Site<double, 3>& at, Out& v) const {
    reinterpret_cast<double&>(v) = dot(as_tensor(at.inverse_jacobian),
                                       Tensor<double, 3, 3>{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}});
  }
};

TEST_P(MovingMeshes, ShowTheInverseJacobianByTheAxesOfTheFirstElement) {
  const std::vector<ElementMap<3>> maps = row_of({1, 2, 0}, 1.5);
  const SmallMesh<double, 3> mesh(basis_, maps);
  const auto expect_inverse = [&](const Site<double, 3>& at, const Position<3>& xi) {
    // Central differences are exact for quadratics.
    const auto columns = detail::tabulate<3>([&](int a) {
      const Position<3> step = identity<double, 3>()[a];
      return (maps[at.element](xi + step) - maps[at.element](xi - step)) / 2;
    });
    EXPECT_NEAR(norm(as_tensor(at.inverse_jacobian) * transpose(columns) - identity<double, 3>()),
                0, 1e-13);
  };
  for (const auto& at : mesh.cells().sites()) {
    expect_inverse(at, product_point<3>(basis_.axis(0).points(), at.point));
  }
  const auto on_side = [&](int side, int point) {
    const Position<2> along = product_point<2>(basis_.axis(0).points(), point);
    return detail::tabulate<3>([&](int a) {
      return a == side / 2 ? side % 2 * 2.0 - 1 : along[a > side / 2 ? a - 1 : a];
    });
  };
  for (const auto& at : mesh.all_sides().sites()) {
    expect_inverse(at, on_side(at.face % 6, at.point));
  }
  const auto pairs = mesh.pairs({0, 1, 1, 0, 2, 0, 1, 1});
  for (const auto& at : SiteProbe<double, 3>(pairs, basis_, 3, 2).sites()) {
    expect_inverse(at, on_side(1 - at.face, at.point));
  }
  const auto v = field<Values<double, 3>>(basis_, discontinuous(3, 27));
  const Report report = cross_check(
      exec_, make_operator(exec_, mesh.geometry, inputs(), outputs(v), WeighByInverse{}) +
                 make_operator(exec_, pairs, inputs(), outputs(v), WeighByInverse{}));
  EXPECT_TRUE(report.passed()) << report;
}

TEST_P(MovingMeshes, SayWhereTheNodesOfAFieldLie) {
  // The second cell closes the strip, so that the unknowns on its right are those on the left.
  const ElementMap<2> bent = [](const Position<2>& x) {
    return Position<2>{x[0], x[1] + x[0] * x[0]};
  };
  auto maps = grid_of<2>(2, bent);
  maps.resize(2);
  const SmallMesh<double, 2> mesh(make(2, 3, 3), maps);
  const TensorBasis<double> cubic = make(2, 4, 5);
  std::vector<int> indices(32);
  for (int k = 0; k < 32; ++k) {
    indices[k] = (k / 16 * 3 + k % 4) % 6 + k % 16 / 4 * 6;
  }
  const Restriction<> periodic = Restriction<>(exec_, rows_of<16>(indices), 25)
                                     .with_signs(exec_, rows_of<16>(std::vector(32, -1)))
                                     .constrained(exec_, filled<bool**>(1, 25, 3));
  const auto x = filled<double**, Kokkos::LayoutLeft>(9, 25, 2);
  mesh.geometry.nodes(exec_, cubic, periodic, x);
  const std::vector<double> found = words_of(x);
  for (int k = 0; k < 32; ++k) {
    const Position<2> exact = maps[k / 16](product_point<2>(cubic.axis(0).nodes(), k % 16));
    if (k < 16 || k % 4 < 3) {
      EXPECT_NEAR(found[indices[k]], exact[0], indices[k] % 3 == 0 ? 0 : 1e-15) << k;
      EXPECT_NEAR(found[25 + indices[k]], exact[1], 1e-15) << k;
    }
  }
  EXPECT_EQ(found[24], 9) << "No element has this unknown.";
  EXPECT_REFUSED(mesh.geometry.nodes(exec_, cubic, periodic, View<double**>("x", 25, 3)),
                 "x to have extents");
  EXPECT_REFUSED(mesh.geometry.nodes(exec_, mesh.basis, periodic, x), "the 9 nodes of the basis");
  EXPECT_REFUSED(mesh.geometry.nodes(exec_, cubic, discontinuous(3, 16), x), "the 2 elements");
}

INSTANTIATE_WITH_HIP_EXTENDED(MovingMeshes);

}  // namespace
}  // namespace sumfact::tests::moving_test
