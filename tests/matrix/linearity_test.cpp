// A matrix is that of the physics at any size of its input, or it is refused.
#include "support/matrices.hpp"
#include "support/meshes.hpp"

namespace sumfact::tests::linearity_test {
namespace {

enum class Law { linear, radiation, capped, floored, dead_band, faint_square, saturating };

/// Each nonlinear law is linear, or nearly so, for inputs near 1.
template <class Scalar>
struct Material {
  using Point = Values<Scalar, 1, 2>;

  Law law;

  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Point& u, Point& v) const {
    const Scalar t = u.value[1];
    const Scalar responses[] = {Scalar(1e-3) * t,
                                10 * t + Scalar(5.67e-8) * t * t * t * t,
                                t < 10 ? t : 10,
                                t > -273 ? t : -273,
                                t * t > Scalar(1e-8) ? t : 0,
                                Scalar(1e-3) * t * t,
                                t / (1 + Scalar(1e-9) * t * t)};
    v = {{Scalar(1e11) * u.value[0], responses[static_cast<int>(law)]}};
  }
};

class Linearity : public OnEachPath {
 protected:
  template <class Scalar>
  void expect_only_the_linear_law() const {
    const auto u =
        field<typename Material<Scalar>::Point>(make<Scalar>(1, 2, 2), discontinuous(2, 2));
    const auto of = [&](Law law) {
      return make_operator(exec_, inputs(u), outputs(u), Material<Scalar>{law});
    };
    const auto d = filled<Scalar**>(7, 4, 2);
    for (const Law law : {Law::radiation, Law::capped, Law::floored, Law::dead_band,
                          Law::faint_square, Law::saturating}) {
      SCOPED_TRACE(static_cast<int>(law));
      EXPECT_REFUSED(of(law).assemble(exec_), "nonlinear or affine in element 0");
      EXPECT_REFUSED(of(law).diagonal(exec_, d), "nonlinear or affine in element 0");
    }
    EXPECT_THAT(words_of(d), testing::Each(7));
    of(Law::linear).diagonal(exec_, d);
    EXPECT_NEAR(words_of(d)[1], 1e-3 * 2 / 3, 1e-9);
  }
};

TEST_P(Linearity, IsJudgedForEachOutputAtLargeAndSmallInputs) {
  expect_only_the_linear_law<double>();
  expect_only_the_linear_law<float>();
}

/// Diffusion along one direction, as in a magnetized plasma.
struct AlongLines {
  using Point = Gradients<float, 2>;

  float direction[2];

  KOKKOS_FUNCTION void operator()(const Site<float, 2>& /*at*/, const Point& u, Point& v) const {
    const float slope = direction[0] * u.grad[0][0] + direction[1] * u.grad[0][1];
    v = {{{direction[0] * slope, direction[1] * slope}}};
  }
};

TEST_P(Linearity, IsNotMistakenForTheRoundingOfThinElements) {
  const auto basis = make<float>(2, 2, 2);
  const auto u = field<AlongLines::Point>(basis, discontinuous(1, 4));
  const View<float*> d("d", 4);
  for (int k = 1; k <= 20; ++k) {
    const auto turn = rotation_by<double, 2>(0.07 * k);
    const SmallMesh<float, 2> mesh(basis, {[&](const Position<2>& xi) {
                                     return turn * Position<2>{{xi[0], 1e-5 * xi[1]}};
                                   }});
    const AlongLines physics{{static_cast<float>(turn[0][0]), static_cast<float>(turn[1][0])}};
    make_operator(exec_, mesh.geometry, inputs(u), outputs(u), physics).diagonal(exec_, d);
    // Rounded to float, the corners give the thickness and the direction to about two digits.
    EXPECT_THAT(words_of(d), testing::Each(testing::FloatNear(1e-5F / 3, 2e-7F))) << k;
  }
}

INSTANTIATE_WITH_HIP_EXTENDED(Linearity);

}  // namespace
}  // namespace sumfact::tests::linearity_test
