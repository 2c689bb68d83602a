// Points in physical space, on meshes whose maps the test knows.
#include "support/meshes.hpp"

namespace sumfact::tests::locate_test {
namespace {

template <class Scalar, int Dim>
struct Search {
  Search(const Basis1D& line, const std::vector<ElementMap<Dim>>& maps, bool has_nodes = true)
      : basis(Exec(), Dim, has_nodes ? line : without_nodes(line)),
        x(coordinates_of<Scalar, Dim>(line, maps)),
        mesh(Exec(), basis, x) {}

  /// The images of these reference points in every element, as (element, point).
  std::vector<Position<Dim>> images(const std::vector<Position<Dim>>& points) const {
    std::vector<Position<Dim>> all;
    for (int e = 0; e < mesh.num_elements(); ++e) {
      for (const Position<Dim>& xi : points) {
        all.push_back(image(e, xi));
      }
    }
    return all;
  }

  Position<Dim> image(int e, const Position<Dim>& xi) const {
    const int p = basis.axis(0).num_nodes();
    std::vector<double> point(Dim);
    std::ranges::generate(point, [&, a = 0]() mutable { return xi[a++]; });
    const Basis1D there = lagrange_on(lobatto(p).points, {point, point});
    Position<Dim> sum;
    for (int node = 0; node < basis.num_nodes(); ++node) {
      double weight = 1;
      for (int a = 0; a < Dim; ++a) {
        weight *= there.interp(a, node / detail::power(p, a) % p);
      }
      sum +=
          weight * detail::tabulate<Dim>([&](int i) { return double{x(e, i, node)} - x(e, i, 0); });
    }
    return sum + detail::tabulate<Dim>([&](int i) { return double{x(e, i, 0)}; });
  }

  /// The element of each point, or -1. Each that is found must lie in its element, and map to
  /// within `tolerance` of where it was sought.
  std::vector<int> elements_of(const std::vector<Position<Dim>>& points, double tolerance) const {
    const Kokkos::View<Scalar**, Kokkos::LayoutLeft, Kokkos::HostSpace> xyz("xyz", points.size(),
                                                                            Dim);
    for (std::size_t k = 0; k < xyz.size(); ++k) {
      xyz(k / Dim, k % Dim) = static_cast<Scalar>(points[k / Dim][k % Dim]);
    }
    const Located<Scalar> found = mesh.locate(Exec(), xyz);
    const auto offsets = words_of(found.offsets);
    const auto rows = words_of(found.rows);
    const auto xi = words_of(found.x);
    std::vector<int> elements(points.size(), -1);
    EXPECT_EQ(offsets.back(), std::ssize(rows));
    for (int e = 0; e < mesh.num_elements(); ++e) {
      EXPECT_TRUE(std::is_sorted(rows.begin() + offsets[e], rows.begin() + offsets[e + 1]));
      for (auto k = offsets[e]; k < offsets[e + 1]; ++k) {
        EXPECT_EQ(std::exchange(elements.at(rows[k]), e), -1);
        const auto own = detail::tabulate<Dim>([&](int a) { return double{xi[k * Dim + a]}; });
        EXPECT_LE(norm(image(e, own) - points[rows[k]]), tolerance) << "row " << rows[k];
      }
    }
    EXPECT_THAT(xi, testing::Each(testing::AllOf(testing::Ge(-1), testing::Le(1))));
    return elements;
  }

  /// Points inside must come back to their element, and those on faces and corners to any.
  void expect_all_found(double tolerance) const {
    Dice dice(1, 1);
    std::vector<Position<Dim>> inside(6);
    std::ranges::generate(
        inside, [&] { return detail::tabulate<Dim>([&](int) { return 0.99 * dice.real(); }); });
    const std::vector<int> elements = elements_of(images(inside), tolerance);
    for (std::size_t k = 0; k < elements.size(); ++k) {
      ASSERT_EQ(elements[k], k / inside.size());
    }
    std::vector<Position<Dim>> on_faces(detail::power(3, Dim));
    std::ranges::generate(on_faces, [k = 0]() mutable {
      return product_point<Dim>({-1, 0.3, 1}, k++);
    });
    EXPECT_THAT(elements_of(images(on_faces), tolerance), testing::Each(testing::Ge(0)));
  }

  TensorBasis<Scalar> basis;
  HostCoordinates<Scalar> x;
  Geometry<Scalar, Dim> mesh;
};

template <int Dim>
Position<Dim> wavy(const Position<Dim>& x) {
  return detail::tabulate<Dim>(
      [&](int i) { return x[i] + 0.12 * std::sin(3 * x[(i + 1) % Dim] + i); });
}

Basis1D line_of(int nodes) { return lagrange({.nodes = nodes, .points = nodes + 1}); }

TEST(Locate, FindsPointsInsideOnFacesAndOnCornersOfCurvedAndMirroredCells) {
  for_each_scalar_and_dim([]<class Scalar, int Dim>(Scalar, std::integral_constant<int, Dim>) {
    const auto mirrored = [](Position<Dim> x) { return x[0] = -x[0], wavy(x); };
    Search<Scalar, Dim>(line_of(3), grid_of<Dim>(3, wavy<Dim>))
        .expect_all_found(200 * epsilon<Scalar>);
    Search<Scalar, Dim>(line_of(Dim == 3 ? 2 : 6), grid_of<Dim>(2, mirrored))
        .expect_all_found(200 * epsilon<Scalar>);
  });
}

TEST(Locate, ServesAShapeThatDoesNotKnowItsNodes) {
  Search<double, 2>(lagrange({.nodes = 4, .points = 5}), grid_of<2>(3, wavy<2>), false)
      .expect_all_found(1e-12);
}

TEST(Locate, EXTENDED(ServesGradedThinDistantAndStronglyCurvedMeshes)) {
  const auto graded = [](const Position<2>& x) {
    return Position<2>{std::pow(1e6, x[0]), std::pow(1e6, x[1])};
  };
  Search<double, 2>(line_of(2), grid_of<2>(13, graded)).expect_all_found(1e-9);
  const auto thin_and_askew = [](const Position<3>& x) {
    return oblique<3>() * Position<3>{x[0] + 1e-6 * x[2], x[1], 1e-6 * x[2] + 0.2 * x[0] * x[0]};
  };
  Search<double, 3>(line_of(3), grid_of<3>(3, thin_and_askew)).expect_all_found(1e-13);
  const auto distant = [](const Position<3>& x) { return wavy(x) + Position<3>{1e7, -1e6, 0}; };
  Search<double, 3>(line_of(4), grid_of<3>(2, distant)).expect_all_found(1e-7);
  for (const double width : {0.5, 1e-4}) {
    const auto horseshoe = [=](const Position<2>& x) {
      return (1 + width * x[1]) * Position<2>{std::cos(5 * x[0]), std::sin(5 * x[0])};
    };
    Search<double, 2>(line_of(9), grid_of<2>(1, horseshoe)).expect_all_found(1e-13);
  }
}

TEST(Locate, LeavesOutWhatIsOutsideOrNotFinite) {
  const Search<double, 3> cube(
      line_of(3), grid_of<3>(2, [](const Position<3>& x) { return oblique<3>() * x; }));
  std::vector<Position<3>> points{
      {0.2, 0.2, 1 + 1e-11}, {0.2, 0.2, 1 + 1e-9}, {-1e-11, -1e-11, -1e-11},
      {-1e-9, 0, 0},         {NAN, 0, 0},          {0.7, 0.7, 0.7},
      {1e300, 0, 0},         {INFINITY, 0, 0}};
  std::ranges::for_each(points, [](Position<3>& x) { x = oblique<3>() * x; });
  EXPECT_THAT(cube.elements_of(points, 1e-10), testing::ElementsAre(4, -1, 0, -1, -1, 7, -1, -1));
  EXPECT_THAT(cube.elements_of({}, 0), testing::IsEmpty());
  EXPECT_THAT((Search<double, 2>(line_of(2), {}).elements_of({{0, 0}}, 0)),
              testing::ElementsAre(-1));
}

TEST(Locate, GivesPointsForTheVerbsAndFollowsAMove) {
  const Search<double, 2> square(line_of(3), grid_of<2>(3, std::identity()));
  const auto moved = coordinates_of<double, 2>(line_of(3), grid_of<2>(3, wavy<2>));
  square.mesh.move(Exec(), moved);
  const View<double**> xyz("xyz", 3, 2);
  Kokkos::deep_copy(View<double*>(xyz.data(), 6), view_of<double>({1.05, 0.5, 5, 5, 0.3, 0.3}));
  const Located<double> found = square.mesh.locate(Exec(), xyz);
  EXPECT_THAT(words_of(found.rows), testing::ElementsAre(2, 0));
  const View<double**> back("back", 2, 2);
  square.basis.interp(Exec(), found.points,
                      Kokkos::create_mirror_view_and_copy(Exec::memory_space(), moved), back);
  EXPECT_THAT(words_of(back),
              testing::Pointwise(testing::DoubleNear(1e-14), {0.3, 0.3, 1.05, 0.5}));
}

TEST(Locate, RefusesADenseShapeAndWrongExtents) {
  const Search<double, 2> square(line_of(2), grid_of<2>(1, std::identity()));
  EXPECT_REFUSED(square.mesh.locate(Exec(), View<double**>("xyz", 4, 3)), "Geometry::locate");
  const Geometry<double, 2> dense(Exec(), dense_basis_of<double>({line_of(2), line_of(2)}, {}),
                                  square.x);
  EXPECT_REFUSED(dense.locate(Exec(), View<double**>("xyz", 4, 2)),
                 "expected a TensorBasis as the shape");
}

}  // namespace
}  // namespace sumfact::tests::locate_test
