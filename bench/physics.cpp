#include "physics.hpp"

#include "bakeoff/operators.hpp"

namespace bench {

using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs, sumfact::Sizes;

using Value = sumfact::Values<double, 3>;
using Strain = sumfact::Gradients<double, 3, 3>;

/// The data at a point are the inverse Jacobian, by rows, and the weight times det J.
struct Stokes {
  using Data = sumfact::Tensor<double, 10>;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int /*e*/, int /*q*/, const Strain& u, const Value& p,
                                              const Data& d, Strain& v, Value& r) const {
    const sumfact::Tensor<double, 3, 3> to_reference{
        {{d[0], d[1], d[2]}, {d[3], d[4], d[5]}, {d[6], d[7], d[8]}}};
    auto stress = d[9] * (sumfact::as_tensor(u.grad) * to_reference);
    r.value[0] = -trace(stress);
    stress -= d[9] * p.value[0] * sumfact::identity<double, 3>();
    assign(v.grad, stress * transpose(to_reference));
  }
};

struct MassAtPoints {
  const double* weights;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int /*e*/, std::int64_t point, const Value& u,
                                              Value& v) const {
    v.value[0] = weights[point] * u.value[0];
  }
};

namespace {

sumfact::Operator<double> operator_of(const OperatorCase& c, sumfact::Options options) {
  const Exec exec;
  const auto restriction = [&](int k) {
    return sumfact::Restriction<>(exec, c.spaces[k].indices, c.spaces[k].x.extent_int(0));
  };
  const auto tensor = [&](int k) {
    return sumfact::TensorBasis<double>(
        exec, 3, sumfact::lagrange({.nodes = c.spaces[k].p, .points = c.q}), options);
  };
  const auto unlisted_poisson = [&](const auto& basis) {
    const auto u = field<sumfact::Gradients<double, 3>>(basis, restriction(0));
    return make_operator(exec, inputs(u), outputs(u), bakeoff::Diffusion<1>{c.data}, c.data);
  };
  if (c.dense) {
    const Case sizes{.p = c.spaces[0].p, .q = c.q};
    return unlisted_poisson(sumfact::DenseBasis<double>(exec, 3, sizes.table(1), sizes.table(3),
                                                        std::vector<double>(c.q, 1), options));
  }
  if (c.physics == OperatorCase::Physics::poisson) {
    return c.lists_sizes ? make_high_poisson(tensor(0), restriction(0), c.data)
                         : unlisted_poisson(tensor(0));
  }
  if (c.physics == OperatorCase::Physics::neo_hookean) {
    return make_neo_hookean(tensor(0), restriction(0), c.data);
  }
  if (c.physics == OperatorCase::Physics::stokes) {
    const auto u = field<Strain, Sizes<3, 4>, Sizes<5, 6>>(tensor(0), restriction(0));
    const auto p = field<Value, Sizes<2, 4>, Sizes<4, 6>>(tensor(1), restriction(1));
    return make_operator(exec, inputs(u, p, sumfact::point_data<Stokes::Data>(c.data)),
                         outputs(u, p), Stokes{});
  }
  const Kokkos::View<int*, Kokkos::HostSpace> offsets("offsets", c.elements() + 1);
  for (int e = 0; e <= c.elements(); ++e) {
    offsets(e) = e * c.data.extent_int(2);
  }
  const sumfact::Points<double> points(
      exec, c.points, Kokkos::create_mirror_view_and_copy(Exec::memory_space(), offsets));
  const auto u = field<Value, sumfact::SizeRange<2, 5, 0>>(tensor(0), restriction(0));
  return make_operator(exec, points, inputs(u), outputs(u), MassAtPoints{c.data.data()});
}

}  // namespace

Call sumfact_operator(const OperatorCase& c, const OperatorEntrant& entrant) {
  const sumfact::Operator<double> fused = operator_of(c, {.path = entrant.path});
  const auto a = entrant.variant == OperatorEntrant::Variant::unfused ? fused.unfused() : fused;
  return [a, spaces = c.spaces] {
    if (spaces.size() == 1) {
      a.apply(Exec(), spaces[0].x, spaces[0].y);
    } else {
      a.apply(Exec(), std::tie(spaces[0].x, spaces[1].x), std::tie(spaces[0].y, spaces[1].y));
    }
  };
}

}  // namespace bench
