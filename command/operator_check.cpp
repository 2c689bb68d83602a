#include "operator_check.hpp"

#include <sumfact/cross_check.hpp>
#include <sumfact/operator.hpp>

#include "timing.hpp"

namespace sumfact::command {

/// Couples the value and the derivatives, in a way that differs from point to point.
template <class Point>
struct Transport {
  KOKKOS_FUNCTION void operator()(int e, std::int64_t q, const Point& u, Point& v) const {
    for (int d = 0; d < detail::PointTraits<Point>::dim; ++d) {
      const auto wind = static_cast<float>((e + 2 * q + 3 * d) % 7 - 3) / 4;
      v.value[0] += wind * u.grad[0][d];
      v.grad[0][d] = u.grad[0][d] - wind * u.value[0];
    }
  }
};

struct Identity {
  template <class Point>
  KOKKOS_FUNCTION void operator()(int /*e*/, int /*q*/, const Point& u, Point& v) const {
    v = u;
  }
};

namespace {

/// A chain of elements, each of which shares half of its unknowns with the next. Some of those are
/// constrained, and some nodes have signs.
Restriction<> chain_of(int elements, int nodes) {
  const int unknowns = elements * (nodes / 2) + nodes;
  const Kokkos::View<int**, Kokkos::HostSpace> indices("indices", elements, nodes);
  const Kokkos::View<int**, Kokkos::HostSpace> signs("signs", elements, nodes);
  const Kokkos::View<bool*, Kokkos::HostSpace> mask("mask", unknowns);
  for (int e = 0; e < elements; ++e) {
    for (int node = 0; node < nodes; ++node) {
      indices(e, node) = e * (nodes / 2) + node;
      signs(e, node) = (e + node) % 3 == 0 ? -1 : 1;
      mask(indices(e, node)) = indices(e, node) % 11 == 10;
    }
  }
  return Restriction<>(Exec(), indices, unknowns)
      .with_signs(Exec(), signs)
      .constrained(Exec(), mask);
}

/// As many as keep the reference to a fraction of a second, and a number that no team divides.
template <class Basis>
int elements_for(const Basis& basis) {
  constexpr int entries = 4000;
  return std::clamp(entries / std::max(basis.num_nodes(), basis.num_points()), 1, 67);
}

template <class Point, class... Listed, class Basis, class Function, class... Domain>
void check_physics(const Basis& basis, const Function& physics, Report& report,
                   const Domain&... domain) {
  const auto u = field<Point, Listed...>(basis, chain_of(elements_for(basis), basis.num_nodes()));
  const Report own =
      cross_check(Exec(), make_operator(Exec(), domain..., inputs(u), outputs(u), physics));
  report.findings.insert(report.findings.end(), own.findings.begin(), own.findings.end());
  report.skipped.insert(report.skipped.end(), own.skipped.begin(), own.skipped.end());
}

template <class Scalar, int Dim, class... Listed, class Basis, class... Domain>
void check_in(const Basis& basis, Report& report, const Domain&... domain) {
  using Point = ValuesAndGradients<Scalar, Dim>;
  check_physics<Point, Listed...>(basis, Transport<Point>{}, report, domain...);
}

template <class Scalar, int Dim>
void check_vectors_in(const VectorBasis<Scalar>& basis, Report& report) {
  if (basis.conformity() == Conformity::curl) {
    check_physics<VectorsAndCurls<Scalar, Dim>>(basis, Identity{}, report);
  } else {
    check_physics<VectorsAndDivergences<Scalar, Dim>>(basis, Identity{}, report);
  }
}

/// The sizes are those of shapes in the usual sweep. On a GPU, any others are checked unfused.
template <class Scalar, class Basis, class... Domain>
void check_on(const Basis& basis, Report& report, const Domain&... domain) {
  using Usual = std::conditional_t<sizeof(Scalar) == sizeof(double), Sizes<4, 5>, Sizes<3, 4>>;
  if (basis.dim() == 1) {
    check_in<Scalar, 1>(basis, report, domain...);
  } else if (basis.dim() == 2) {
    check_in<Scalar, 2, Sizes<3, 3>>(basis, report, domain...);
  } else {
    check_in<Scalar, 3, Usual>(basis, report, domain...);
  }
}

}  // namespace

template <class Scalar>
void check_operators(const TensorBasis<Scalar>& basis, Report& report) {
  check_on<Scalar>(basis, report);
  constexpr int slots = 27;
  const Kokkos::View<Scalar***, Kokkos::LayoutRight> x("x", elements_for(basis), basis.dim(),
                                                       slots);
  const Kokkos::View<int*> counts("counts", x.extent(0));
  fill_randomly(x.data(), static_cast<std::int64_t>(x.size()));
  Kokkos::deep_copy(counts, slots);
  try {
    check_on<Scalar>(basis, report, PaddedPoints<Scalar>(Exec(), x, counts));
  } catch (const Unavailable& error) {  // The verbs at points did not compile.
    report.skipped.emplace_back(error.what());
  }
}

template <class Scalar>
void check_operators(const DenseBasis<Scalar>& basis, Report& report) {
  check_on<Scalar>(basis, report);
}

template <class Scalar>
void check_operators(const VectorBasis<Scalar>& basis, Report& report) {
  basis.dim() == 2 ? check_vectors_in<Scalar, 2>(basis, report)
                   : check_vectors_in<Scalar, 3>(basis, report);
}

template void check_operators(const VectorBasis<float>&, Report&);
template void check_operators(const VectorBasis<double>&, Report&);
template void check_operators(const TensorBasis<float>&, Report&);
template void check_operators(const TensorBasis<double>&, Report&);
template void check_operators(const DenseBasis<float>&, Report&);
template void check_operators(const DenseBasis<double>&, Report&);

}  // namespace sumfact::command
