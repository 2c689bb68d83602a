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

  using Data = sumfact::Tensor<double, 17>;
  using Matrix = sumfact::Tensor<double, 3, 3>;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int /*e*/, int /*q*/, const Displacement& u,
                                              const Data& d, Displacement& v) const {
    const Matrix to_reference{{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
    const Matrix kirchhoff{{{d[10], d[15], d[14]}, {d[15], d[11], d[13]}, {d[14], d[13], d[12]}}};
    const Matrix slopes = sumfact::as_tensor(u.grad) * to_reference;
    const Matrix stress = (mu - d[16]) * (slopes + transpose(slopes)) + slopes * kirchhoff +
                          lambda * trace(slopes) * sumfact::identity<double, 3>();
    assign(v.grad, d[9] * stress * transpose(to_reference));
  }
};

sumfact::Operator<double> make_neo_hookean(const sumfact::TensorBasis<double>& basis,
                                           const sumfact::Restriction<>& restriction,
                                           const bakeoff::Factors& data) {
  const auto u = sumfact::field<Displacement, sumfact::SizeRange<2, 16>>(basis, restriction);
  return sumfact::make_operator(Exec(), inputs(u, sumfact::point_data<NeoHookean::Data>(data)),
                                outputs(u), NeoHookean{});
}

sumfact::Operator<double> make_high_poisson(const sumfact::TensorBasis<double>& basis,
                                            const sumfact::Restriction<>& restriction,
                                            const bakeoff::Factors& data) {
  using Physics = bakeoff::Diffusion<1>;
  const auto u = sumfact::field<Physics::Point, sumfact::SizeRange<10, 16>>(basis, restriction);
  return sumfact::make_operator(Exec(), inputs(u), outputs(u), Physics{data}, data);
}

}  // namespace bench
