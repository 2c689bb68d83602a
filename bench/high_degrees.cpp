// The operators that list every degree up to 15. A GPU's compiler takes minutes for them.
#include "bakeoff/operators.hpp"
#include "physics.hpp"

namespace bench {

using Displacement = sumfact::Gradients<double, 3, 3>;

/// The Jacobian of Neo-Hookean elasticity in the current configuration. The data at a point are the
/// inverse Jacobian by rows, the weight times det J, the Kirchhoff stress, and lambda log det F.
struct NeoHookean {
  static constexpr double mu = 1;
  static constexpr double lambda = 2;

  bakeoff::Factors data;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, bakeoff::PointIndex q, const Displacement& u,
                                              Displacement& v) const {
    double slopes[3][3];
    for (int c = 0; c < 3; ++c) {
      for (int i = 0; i < 3; ++i) {
        slopes[c][i] = u.grad[c][0] * data(e, i, q) + u.grad[c][1] * data(e, 3 + i, q) +
                       u.grad[c][2] * data(e, 6 + i, q);
      }
    }
    const double pressure = lambda * (slopes[0][0] + slopes[1][1] + slopes[2][2]);
    for (int c = 0; c < 3; ++c) {
      for (int i = 0; i < 3; ++i) {
        double stress =
            (mu - data(e, 16, q)) * (slopes[c][i] + slopes[i][c]) + (c == i ? pressure : 0);
        for (int k = 0; k < 3; ++k) {
          stress += slopes[c][k] * data(e, 10 + bakeoff::voigt(k, i), q);
        }
        for (int a = 0; a < 3; ++a) {
          v.grad[c][a] += data(e, 3 * a + i, q) * (data(e, 9, q) * stress);
        }
      }
    }
  }
};

sumfact::Operator<double> make_neo_hookean(const sumfact::TensorBasis<double>& basis,
                                           const sumfact::Restriction<>& restriction,
                                           const bakeoff::Factors& data) {
  const auto u = sumfact::field<Displacement, sumfact::SizeRange<2, 16>>(basis, restriction);
  return sumfact::make_operator(Exec(), inputs(u), outputs(u), NeoHookean{data}, data);
}

sumfact::Operator<double> make_high_poisson(const sumfact::TensorBasis<double>& basis,
                                            const sumfact::Restriction<>& restriction,
                                            const bakeoff::Factors& data) {
  using Physics = bakeoff::Diffusion<1>;
  const auto u = sumfact::field<Physics::Point, sumfact::SizeRange<10, 16>>(basis, restriction);
  return sumfact::make_operator(Exec(), inputs(u), outputs(u), Physics{data}, data);
}

}  // namespace bench
