// Geometry, and operators on it, against integrals that are known in closed form.
#include <array>
#include <cmath>
#include <numeric>

#include "support/random_operators.hpp"

namespace sumfact::tests::geometry_test {
namespace {

using Map = std::function<std::array<double, 2>(double, double)>;
using Coordinates = Kokkos::View<double***, Kokkos::HostSpace>;
using Both = ValuesAndGradients<double, 2>;

/// The weak form of u - div grad u.
struct Helmholtz {
  KOKKOS_FUNCTION void operator()(const Site<double, 2>& /*at*/, const Both& u, Both& v) const {
    v = u;
  }
};

/// The coordinates of a biquadratic element for each map.
Coordinates coordinates_of(const std::vector<Map>& maps) {
  const Coordinates x("x", maps.size(), 2, 9);
  for (int k = 0; k < 2 * 9 * std::ssize(maps); ++k) {
    const int row = k % 9 / 3;
    x(k / 18, k / 9 % 2, k % 9) = maps[k / 18](k % 3 - 1, row - 1)[k / 9 % 2];
  }
  return x;
}

std::array<double, 2> sheared(double a, double b) { return {5 + 2 * a + b, 3 * b}; }  // Area 24.
std::array<double, 2> mirrored(double a, double b) { return {b, a}; }                 // Area 4.
std::array<double, 2> arched(double a, double b) { return {a, b * (2 - a * a)}; }     // Area 20/3.

/// With a tensor basis, and then the same as a dense one.
class Geometries : public testing::TestWithParam<bool> {
 protected:
  Geometry<double, 2> make(const std::vector<Map>& maps) const {
    const Coordinates x = coordinates_of(maps);
    return GetParam() ? Geometry<double, 2>(exec_, dense_, x)
                      : Geometry<double, 2>(exec_, tensor_, x);
  }

  Exec exec_;
  Basis1D line_ = lagrange({.nodes = 3, .points = 6});
  TensorBasis<double> tensor_{exec_, 2, line_, {.path = Path::portable}};
  DenseBasis<double> dense_ = dense_basis_of<double>({2, line_}, {.path = Path::portable});
};

TEST_P(Geometries, GiveThePositionsAndTheMeasure) {
  const std::vector<Map> maps{sheared, mirrored, arched};
  const Geometry<double, 2> mesh = make(maps);
  EXPECT_EQ(mesh.num_elements(), 3);
  EXPECT_EQ(mesh.num_affine_elements(), 2);
  const View<double***> x("x", 3, 2, mesh.num_points());
  const View<double**, Kokkos::LayoutLeft> dx("dx", 3, mesh.num_points());
  mesh.positions(exec_, x);
  mesh.measure(exec_, dx);
  const std::vector<double> positions = words_of(x);
  const std::vector<double> measures = words_of(dx);
  double areas[3] = {};
  for (int k = 0; k < 3 * 2 * 36; ++k) {
    const auto exact = maps[k / 72](line_.points()[k % 6], line_.points()[k % 36 / 6]);
    ASSERT_NEAR(positions[k], exact[k / 36 % 2], 1e-14) << k;
    areas[k % 3] += k < 3 * 36 ? measures[k] : 0;
  }
  EXPECT_THAT(areas, testing::Pointwise(testing::DoubleNear(1e-13), {24.0, 4.0, 20.0 / 3}));
}

// For u = y, the integral of u^2 + |grad u|^2 is the second moment and the area.
TEST_P(Geometries, GiveThePhysicsPhysicalGradients) {
  const std::vector<std::pair<Map, double>> cases{
      {sheared, 72 + 24}, {mirrored, 4.0 / 3 + 4}, {arched, 236.0 / 35 + 20.0 / 3}};
  const HostMatrix<int> indices("indices", 1, 9);
  std::iota(indices.data(), indices.data() + 9, 0);
  const auto u = field<Both>(tensor_, Restriction<>(exec_, indices, 9));
  for (const auto& [map, integral] : cases) {
    const Coordinates coordinates = coordinates_of({map});
    const std::vector<double> x(&coordinates(0, 1, 0), &coordinates(0, 1, 0) + 9);
    const View<double*> y("y", 9);
    make_operator(exec_, make({map}), inputs(u), outputs(u), Helmholtz{})
        .apply(exec_, view_of(x), y);
    EXPECT_NEAR(std::inner_product(x.begin(), x.end(), words_of(y).begin(), 0.0), integral, 1e-12);
  }
}

TEST_P(Geometries, TakeAnElementForAffineOnlyToRounding) {
  const auto bent_by = [](double bend, double distance) -> Map {
    return [=](double a, double b) {
      return std::array{distance + 0.1 * a + 0.3 * b, 0.7 * b + bend * a * b};
    };
  };
  EXPECT_EQ(make({bent_by(0, 0), bent_by(0, 1e6)}).num_affine_elements(), 2);
  EXPECT_EQ(make({bent_by(1e-14, 0), bent_by(1e-14, 1e6)}).num_affine_elements(), 0);
}

TEST_P(Geometries, RefuseBadElementsByNumber) {
  const Map bow_tie = [](double a, double b) { return std::array{a, a * b}; };
  const Map flat = [](double a, double b) { return std::array{0.1 * (a + b), 0.3 * (a + b)}; };
  const Map lost = [](double a, double b) { return std::array{a, a == 1 ? NAN : b}; };
  EXPECT_REFUSED(make({sheared, bow_tie}), "element 1 is tangled");
  EXPECT_REFUSED(make({sheared, arched, flat}), "in element 2 at point 0");
  EXPECT_REFUSED(make({lost}), "nan in element 0");
}

TEST_P(Geometries, RefuseWhatDoesNotMatch) {
  EXPECT_REFUSED((Geometry<double, 2>(exec_, tensor_, Coordinates("x", 1, 3, 9))),
                 "coordinates to have extents (elem = 1, dir = 2, node = 9)");
  EXPECT_REFUSED((Geometry<double, 3>(exec_, dense_, Coordinates("x", 1, 3, 9))), "of dimension 3");
  EXPECT_REFUSED(make({sheared}).measure(exec_, View<double**>("dx", 1, 9)), "point = 36");
  EXPECT_EQ(make({}).num_elements(), 0);
}

// Far from the origin in float, the bend is within the rounding of the Jacobians, but is 40
// roundings of a position.
TEST(SmallElements, EXTENDED(OfHighDegreeAreAffineOnlyIfTheirPositionsAre)) {
  for (const int p : {9, 12, 16}) {
    const Basis1D line = lagrange({.nodes = p, .points = p + 1});
    const TensorBasis<float> basis(Exec(), 1, line, {.path = Path::portable});
    const auto affine_elements = [&](double bend) {
      const Kokkos::View<float***, Kokkos::HostSpace> x("x", 100, 1, p);
      for (int k = 0; k < 100 * p; ++k) {
        const int e = k / p;
        const double xi = line.nodes()[k % p];
        x(e, 0, k % p) = static_cast<float>(1 + 1e-3 * (2 * e + xi) + bend * xi * xi);
      }
      return Geometry<float, 1>(Exec(), basis, x).num_affine_elements();
    };
    EXPECT_EQ(affine_elements(0), 100) << p;
    EXPECT_EQ(affine_elements(5e-6), 0) << p;
  }
}

INSTANTIATE_TEST_SUITE_P(, Geometries, testing::Bool(),
                         [](const auto& test) { return test.param ? "dense" : "tensor"; });

}  // namespace
}  // namespace sumfact::tests::geometry_test
