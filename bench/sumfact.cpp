// sumfact as a contender.
#include <cstdint>

#include <sumfact/sumfact.hpp>

#include "case.hpp"

namespace bench {
namespace {

using sumfact::Op;

constexpr auto all = Kokkos::ALL;

template <class Scalar>
auto field(Scalar* data, const Case& c, std::size_t directions, std::size_t entries) {
  const int fastest_first[][4] = {{3, 2, 1, 0}, {0, 1, 2, 3}, {3, 0, 1, 2}};
  const std::size_t extents[] = {c.elements(), static_cast<std::size_t>(c.components), directions,
                                 entries};
  Kokkos::LayoutStride layout;
  std::size_t stride = 1;
  for (const int index : fastest_first[static_cast<int>(c.memory)]) {
    layout.dimension[index] = extents[index];
    layout.stride[index] = stride;
    stride *= extents[index];
  }
  return Kokkos::View<Scalar****, Kokkos::LayoutStride>(data, layout);
}

/// `at` is nothing, or a set of points.
template <class Basis, class U, class Uq, class Du, class... At>
Call action(const Case& c, const Basis& basis, const U& u, const Uq& uq, const Du& du,
            const At&... at) {
  return [=, exec = Exec()] {
    switch (c.op) {
      case Op::grad:
        return basis.grad(exec, at..., u, du, c.update);
      case Op::interp_transpose:
        return basis.interp_transpose(exec, at..., uq, u, c.update);
      case Op::grad_transpose:
        return basis.grad_transpose(exec, at..., du, u, c.update);
      default:
        return basis.interp(exec, at..., u, uq, c.update);
    }
  };
}

template <class Scalar>
auto nodal_field(const Case& c) {
  const Arrays<Scalar> arrays = Arrays<Scalar>::get();
  return Kokkos::subview(field(c.transposed() ? arrays.out : arrays.in, c, 1, c.nodes()), all, all,
                         0, all);
}

template <class Scalar>
Scalar* point_side(const Case& c) {
  return c.transposed() ? Arrays<Scalar>::get().in : Arrays<Scalar>::get().out;
}

template <class Scalar, class Basis>
Call at_quadrature(const Case& c, const Basis& basis) {
  const auto du = field(point_side<Scalar>(c), c, c.directions(), c.points());
  if (c.op == Op::weights) {
    return [basis, w = Kokkos::subview(du, all, 0, 0, all)] { basis.weights(Exec(), w); };
  }
  return action(c, basis, nodal_field<Scalar>(c), Kokkos::subview(du, all, all, 0, all), du);
}

Kokkos::View<std::int64_t*> make_offsets(const Case& c) {
  const auto elements = static_cast<std::int64_t>(c.elements());
  const std::int64_t all_heavy = c.spread == Spread::even ? 0 : elements / 100;
  const std::int64_t weight = 90 * c.arbitrary_points;
  const std::int64_t all_light_points = elements * c.arbitrary_points - all_heavy * weight;

  Kokkos::View<std::int64_t*> offsets("offsets", elements + 1);
  const auto host = Kokkos::create_mirror_view(offsets);
  for (std::int64_t e = 0; e <= elements; ++e) {
    const std::int64_t heavy = std::min(c.spread == Spread::scattered ? e / 100 : e, all_heavy);
    host(e) = heavy * weight + (e - heavy) * all_light_points / (elements - all_heavy);
  }
  Kokkos::deep_copy(offsets, host);
  return offsets;
}

/// The arrays at the points are plain Views, in the default layout.
template <class Scalar>
Call at_points(const Case& c, const sumfact::TensorBasis<Scalar>& basis) {
  const std::size_t points = c.elements() * c.points();
  const Kokkos::View<Scalar**> x(Arrays<Scalar>::get().in + c.elements() * c.inputs(), points,
                                 c.dim);
  const Kokkos::View<Scalar**> up(point_side<Scalar>(c), points, c.components);
  const Kokkos::View<Scalar***> dup(point_side<Scalar>(c), points, c.components, c.directions());
  return action(c, basis, nodal_field<Scalar>(c), up, dup,
                sumfact::Points<Scalar>(Exec(), x, make_offsets(c)));
}

Call of_vectors(const Case& c, sumfact::Options options) {
  using Basis = sumfact::VectorBasis<double>;
  const Basis basis =
      (c.conformity == sumfact::Conformity::curl ? Basis::nedelec : Basis::raviart_thomas)(
          Exec(), 3, sumfact::lagrange({.nodes = c.p, .points = c.q}),
          sumfact::lagrange({.nodes = c.p - 1, .points = c.q, .node_rule = sumfact::Rule::gauss}),
          options);
  const auto u = Kokkos::subview(nodal_field<double>(c), all, 0, all);
  const auto v = Kokkos::subview(field(point_side<double>(c), c, c.directions(), c.points()), all,
                                 0, all, all);
  return [=, exec = Exec(), divergence = Kokkos::subview(v, all, 0, all)] {
    switch (c.op) {
      case Op::curl:
        return basis.curl(exec, u, v);
      case Op::curl_transpose:
        return basis.curl_transpose(exec, v, u);
      case Op::div:
        return basis.div(exec, u, divergence);
      case Op::div_transpose:
        return basis.div_transpose(exec, divergence, u);
      case Op::interp_transpose:
        return basis.interp_transpose(exec, v, u);
      default:
        return basis.interp(exec, u, v);
    }
  };
}

template <class Scalar>
Call make_call(const Case& c, sumfact::Options options) {
  const Exec exec;
  if (c.dense) {
    return at_quadrature<Scalar>(
        c, sumfact::DenseBasis<Scalar>(exec, c.dim, c.table(1), c.table(c.dim),
                                       std::vector(c.q, 1.0), options));
  }
  const auto rule = c.collocated ? sumfact::Rule::lobatto : sumfact::Rule::gauss;
  const sumfact::TensorBasis<Scalar> basis(
      exec, c.dim, sumfact::lagrange({.nodes = c.p, .points = c.q, .point_rule = rule}), options);
  return c.arbitrary_points > 0 ? at_points(c, basis) : at_quadrature<Scalar>(c, basis);
}

}  // namespace

Contender sumfact_contender(sumfact::Options options) {
  const bool portable =
      options.path == sumfact::Path::portable || options.mapping == sumfact::Mapping::team;
  if (!portable && !available(Exec(), sumfact::Path::hip)) {
    return nullptr;
  }
  return [options](const Case& c) {
    return c.conformity ? of_vectors(c, options)
           : c.single   ? make_call<float>(c, options)
                        : make_call<double>(c, options);
  };
}

}  // namespace bench
