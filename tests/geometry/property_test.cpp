// Random meshes, anywhere in space and of any size, against the divergence theorem and their
// volume.
#include "support/meshes.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::geometry_property_test {
namespace {

/// Pairs of elements in random orientations, which are bent and then moved, turned, mirrored and
/// scaled.
template <class Scalar, int Dim>
class RandomMesh {
 public:
  explicit RandomMesh(unsigned seed)
      : dice_(seed, 1),
        pairs_(Dim == 3 ? 701 + dice_.roll(60) : 2 * Dim - 1 + 8 * (Dim - 1), 0),
        twist_(dice_.roll(3) == 0 ? 0 : dice_.real() / 20),
        bend_(dice_.roll(2) == 0 ? 0 : dice_.real() / 20),
        size_(std::pow(10, dice_.real() * (sizeof(Scalar) == 4 ? 9 : 60))),
        distance_(std::pow(10, std::abs(dice_.real()) * (sizeof(Scalar) == 4 ? 3 : 10))),
        turn_(oblique<Dim>(4 * dice_.real())),
        centre_(size_ * distance_ * oblique<Dim>(4 * dice_.real())[0]) {
    turn_[0] = dice_.roll(2) == 0 ? turn_[0] : -turn_[0];
  }

  /// The twist and the bend each add to the first coordinate, and in the mean nothing to its slope.
  std::vector<ElementMap<Dim>> maps() const {
    std::vector<ElementMap<Dim>> all;
    all.reserve(pairs_.elements());
    for (int e = 0; e < pairs_.elements(); ++e) {
      all.push_back([this, e](const Position<Dim>& xi) {
        std::array<double, Dim> reference{};
        std::copy_n(xi.entries, Dim, reference.begin());
        const auto straight = pairs_.position(e, reference);
        auto x = detail::tabulate<Dim>([&](int i) { return straight[i]; });
        x[0] += twist_ * x[0] * x[Dim - 1] + bend_ * x[0] * x[0];
        return centre_ + size_ * (turn_ * x);
      });
    }
    return all;
  }

  void expect_gauss_theorem(const SmallMesh<Scalar, Dim>& mesh) const {
    // A pair fills a block of 4 x 2 x 2, which TurnedPairs maps with this determinant.
    const double skew = std::array{1.25, 2 - 1.0 / 16, 6 + 1.0 / 64}[Dim - 1];
    const double volume = mesh.elements() * detail::power(2, Dim) * skew * std::pow(size_, Dim);
    const double tolerance = 8 * epsilon<Scalar> * (4 + distance_);
    EXPECT_NEAR(mesh.cells().measure() / volume, 1, tolerance);
    const double flux = mesh.all_sides().integral([&](const Site<Scalar, Dim>& at) {
      return dot(as_tensor(at.x) - centre_, as_tensor(at.normal));
    });
    EXPECT_NEAR(flux / Dim / volume, 1, tolerance);
    EXPECT_NO_THROW(mesh.geometry.interior(Exec(), pairs_.pairs()));
  }

  /// Spoils one element in one of three ways, and returns its number.
  int spoil(const HostCoordinates<Scalar>& x) {
    const int e = dice_.roll(x.extent_int(0));
    const int way = dice_.roll(3);
    for (int i = 0; i < Dim; ++i) {
      if (way == 0) {
        x(e, dice_.roll(Dim), dice_.roll(x.extent_int(2))) = dice_.roll(2) == 0 ? NAN : INFINITY;
      } else if (way == 1) {
        std::swap(x(e, i, 0), x(e, i, 1));
      }
      for (int node = 0; way == 2 && node < x.extent_int(2); ++node) {
        x(e, i, node) = x(e, i, node / 3 * 3);
      }
    }
    return e;
  }

 private:
  Dice dice_;
  TurnedPairs<Dim> pairs_;
  double twist_;
  double bend_;
  double size_;
  double distance_;  // From the origin, in sizes.
  Tensor<double, Dim, Dim> turn_;
  Position<Dim> centre_;
};

class GeometryProperty : public OnEachPath {};

TEST_P(GeometryProperty, EXTENDED(RandomMeshesKeepTheirVolumeAndSpoiledOnesAreRefused)) {
  const bool is_emulated = GetParam() == Path::hip && detail::is_host<Exec>;
  for_each_scalar_and_dim([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    const TensorBasis<Scalar> basis = make<Scalar>(d, 3, 4);
    for (unsigned seed = 0; seed < (is_emulated ? 1 : 40); ++seed) {
      SCOPED_TRACE(seed);
      RandomMesh<Scalar, d> random(seed);
      const SmallMesh<Scalar, d> mesh(basis, random.maps());
      random.expect_gauss_theorem(mesh);
      const std::string name = detail::text("element ", random.spoil(mesh.x), " ");
      EXPECT_REFUSED((Geometry<Scalar, d>(exec_, basis, mesh.x)), name);
      EXPECT_REFUSED(mesh.geometry.move(exec_, mesh.x), name);
      random.expect_gauss_theorem(mesh);
    }
  });
}

INSTANTIATE_WITH_HIP_EXTENDED(GeometryProperty);

}  // namespace
}  // namespace sumfact::tests::geometry_property_test
