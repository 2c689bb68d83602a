// Vector bases: their verbs, and their fields on cells, faces and points.
#include <sumfact/detail/check/reference_geometry.hpp>

#include "support/matrices.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::vector_test {
namespace {

using testing::HasSubstr;

/// The 1D bases of a tensor basis, and that basis.
template <class Scalar = double>
struct Space {
  Space(int dim, Conformity which, int p, int q, Options options)
      : closed(lagrange({.nodes = p, .points = q})),
        open(lagrange({.nodes = p - 1, .points = q, .node_rule = Rule::gauss})),
        basis((which == Conformity::curl
                   ? VectorBasis<Scalar>::nedelec
                   : VectorBasis<Scalar>::raviart_thomas)(Exec(), dim, closed, open, options)) {}

  std::vector<Basis1D> axes_of(int direction) const {
    const bool is_curl = basis.conformity() == Conformity::curl;
    std::vector<Basis1D> axes(basis.dim(), is_curl ? closed : open);
    axes[direction] = is_curl ? open : closed;
    return axes;
  }

  /// The same functions as full tables, which come from the verbs.
  VectorBasis<Scalar> as_tables(Options options) const {
    const int nodes = basis.num_nodes();
    const bool is_curl = basis.conformity() == Conformity::curl;
    std::vector<Scalar> identity(nodes * nodes);
    for (int node = 0; node < nodes; ++node) {
      identity[node * (nodes + 1)] = 1;
    }
    const View<Scalar*> words = view_of(identity);
    const View<Scalar**> units(words.data(), nodes, nodes);
    const auto table = [&](int directions, bool of_derivative) {
      const View<Scalar*> entries("table", directions * basis.num_points() * nodes);
      const View<Scalar***, Kokkos::LayoutStride> by_node(
          entries.data(), Kokkos::LayoutStride(nodes, 1, directions, basis.num_points() * nodes,
                                               basis.num_points(), nodes));
      if (!of_derivative) {
        basis.interp(Exec(), units, by_node);
      } else if (is_curl) {
        basis.curl(Exec(), units, by_node);
      } else {
        basis.div(Exec(), units, Kokkos::subview(by_node, Kokkos::ALL, 0, Kokkos::ALL));
      }
      const std::vector<Scalar> found = words_of(entries);
      return std::vector<double>(found.begin(), found.end());
    };
    const auto weights = detail::evaluate_reference(axes_of(0), Op::weights, {}).values;
    return VectorBasis<Scalar>::from_tables(Exec(), basis.dim(), basis.conformity(),
                                            table(basis.dim(), false),
                                            table(is_curl && basis.dim() == 3 ? 3 : 1, true),
                                            {weights.begin(), weights.end()}, options);
  }

  Basis1D closed;
  Basis1D open;
  VectorBasis<Scalar> basis;
};

constexpr Options portable{.path = Path::portable};

/// A linear field has these slopes, as (component, axis), and is 1 at the origin.
KOKKOS_INLINE_FUNCTION double slope(int i, int j) { return (i + 1) * (i + 1) - 2 * j + 3 * i * j; }

template <int Dim>
KOKKOS_FUNCTION double linear_field(const double* x, int i) {
  double sum = 1;
  for (int j = 0; j < Dim; ++j) {
    sum += slope(i, j) * x[j];
  }
  return sum;
}

/// The square of how far a field is from that one.
template <int Dim>
struct Miss {
  using Out = Values<double, Dim>;

  template <class In>
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const Sides<In>& u,
                                  Sides<Out>& v) const {
    (*this)(at, u.minus, v.minus);
    (*this)(at, u.plus, v.plus);
  }

  template <class In>
  KOKKOS_FUNCTION void operator()(const Site<double, Dim>& at, const In& u, Out& v) const {
    const auto add = [&](double miss) { v.value[0] += miss * miss; };
    for (int i = 0; i < Dim; ++i) {
      add(u.value[i] - linear_field<Dim>(at.x, i));
    }
    if constexpr (std::is_same_v<In, VectorsAndCurls<double, Dim>>) {
      add(u.curl[Dim == 3 ? 2 : 0] - slope(1, 0) + slope(0, 1));
      add(Dim == 3 ? u.curl[0] - slope(2, 1) + slope(1, 2) : 0);
      add(Dim == 3 ? u.curl[Dim - 2] - slope(0, 2) + slope(2, 0) : 0);
    } else if constexpr (std::is_same_v<In, VectorsAndDivergences<double, Dim>>) {
      add(u.div - slope(0, 0) - slope(1, 1) - (Dim == 3 ? slope(2, 2) : 0));
    }
  }
};

/// The field on affine elements, pulled back by the inverse of its Piola map.
template <int Dim>
View<double*> pull_back(const TurnedPairs<Dim>& mesh, const Space<>& space) {
  std::vector<double> nodal;
  for (int e = 0; e < mesh.elements(); ++e) {
    detail::Matrix3 jacobian{1, 0, 0, 0, 1, 0, 0, 0, 1};
    const auto centre = mesh.position(e, {});
    for (int a = 0; a < Dim; ++a) {
      std::array<double, Dim> unit{};
      unit[a] = 1;
      const auto end = mesh.position(e, unit);
      for (int i = 0; i < Dim; ++i) {
        jacobian[3 * i + a] = end[i] - centre[i];
      }
    }
    detail::Matrix3 inverse = jacobian;
    const double det = detail::invert(inverse);
    for (int a = 0; a < Dim; ++a) {
      const std::vector<Basis1D> axes = space.axes_of(a);
      for (int node = 0; node < space.basis.num_nodes() / Dim; ++node) {
        const auto x = mesh.position(e, mesh.node_of(axes, node));
        nodal.push_back(0);
        for (int i = 0; i < Dim; ++i) {
          const bool is_curl = space.basis.conformity() == Conformity::curl;
          nodal.back() += linear_field<Dim>(x.data(), i) *
                          (is_curl ? jacobian[3 * i + a] : det * inverse[3 * a + i]);
        }
      }
    }
  }
  return view_of(nodal);
}

template <class In>
void expect_exact(Conformity conformity, int step) {
  constexpr int dim = detail::PointTraits<In>::dim;
  const TurnedPairs<dim> mesh(step, 0);
  const Space<> space(dim, conformity, 3, 2, portable);
  const auto geometry = mesh.geometry({dim, space.closed}, portable);
  const TensorBasis<double> constant(Exec(), dim, lagrange({.nodes = 1, .points = 2}), portable);
  const auto v = field<Values<double, dim>>(constant, mesh.discontinuous(1));
  const auto miss = [&](const auto& domain, const VectorBasis<double>& basis) {
    const auto u = field<In>(basis, mesh.discontinuous(basis.num_nodes()));
    return integral_of(make_operator(Exec(), domain, inputs(u), outputs(v), Miss<dim>{}),
                       pull_back(mesh, space));
  };
  EXPECT_NEAR(miss(geometry, space.basis), 0, 1e-20);
  EXPECT_NEAR(miss(geometry, space.as_tables(portable)), 0, 1e-20);
  EXPECT_NEAR(miss(geometry.interior(Exec(), mesh.pairs()), space.basis), 0, 1e-20);
}

TEST(VectorFields, EXTENDED(AreExactOnCellsAndOnFacesInEveryOrientation)) {
  expect_exact<VectorsAndCurls<double, 2>>(Conformity::curl, 1);
  expect_exact<VectorsAndCurls<double, 3>>(Conformity::curl, 7);
  expect_exact<VectorsAndDivergences<double, 3>>(Conformity::div, 7);
  expect_exact<Vectors<double, 2>>(Conformity::curl, 1);
  expect_exact<Vectors<double, 2>>(Conformity::div, 1);
}

template <class In, int Dim>
void expect_right_beside_a_scalar(Conformity conformity, Options options) {
  const TurnedPairs<Dim> mesh(Dim == 2 ? 37 : 2304, 0.05);
  const Space<> space(Dim, conformity, 2, 3, options);
  const auto geometry = mesh.geometry({Dim, lagrange({.nodes = 3, .points = 3})}, options);
  Dice dice = Dice(Dim, 1).on_elements(mesh.elements());
  const Restriction<> edges = dice.with_signs_and_mask(dice.chain(space.basis.num_nodes()), 1);
  const auto p =
      dice.field<Gradients<double, Dim>>(TensorBasis<double>(Exec(), Dim, space.closed, options));
  const auto check = [&](const auto& domain, const VectorBasis<double>& basis) {
    const auto u = field<In>(basis, edges);
    const auto make = [&](Mixing physics) {
      return make_operator(Exec(), domain, inputs(u, p), outputs(u, p), physics);
    };
    const Report report = cross_check(Exec(), make({}));
    EXPECT_TRUE(report.passed()) << report;
    if (options.path == Path::portable) {
      expect_matrices<2>(make({.is_linear = true}));
    }
  };
  check(geometry, space.basis);
  if (options.path == Path::portable) {
    check(geometry, space.as_tables(options));
    check(geometry.interior(Exec(), mesh.pairs()), space.basis);
    check(dice.points<double>(Dim, 1), space.basis);
  }
}

class VectorBases : public OnEachPath {};

TEST_P(VectorBases, ServeAnyOperator) {
  expect_right_beside_a_scalar<VectorsAndDivergences<double, 2>, 2>(Conformity::div,
                                                                    {.path = GetParam()});
  expect_right_beside_a_scalar<VectorsAndCurls<double, 3>, 3>(Conformity::curl, portable);
}

// The check runs every path by itself.
TEST(VectorVerbs, EXTENDED(AgreeWithTheReference)) {
  const auto check = [](const auto& basis, Op op) {
    const Report report = cross_check(Exec(), basis);
    EXPECT_TRUE(report.passed()) << report;
    EXPECT_THAT(report.findings, testing::Contains(testing::Field(&Finding::op, op)));
  };
  use_gpu("");
  const Space<> nedelec(3, Conformity::curl, 2, 2, {});
  const Space<float> raviart_thomas(2, Conformity::div, 2, 3, {});
  check(nedelec.basis, Op::curl);
  check(nedelec.as_tables({}), Op::curl_transpose);
  check(raviart_thomas.basis, Op::div_transpose);
}

TEST(VectorVerbs, AreAdjointAndVerified) {
  // Verifying makes each basis on the other path too, which takes long on the emulator.
  const Setting on("SUMFACT_VERIFY",
                   available(Exec(), Path::hip) && detail::is_host<Exec> ? "0" : "1");
  for (const Conformity conformity : {Conformity::curl, Conformity::div}) {
    const Space<> space(2, conformity, 4, 3, portable);
    for (const VectorBasis<double>& basis : {space.basis, space.as_tables(portable)}) {
      const auto u = filled<double**, Kokkos::LayoutLeft>(1, 5, basis.num_nodes());
      const auto ones = filled<double***>(1, 5, 1, 9);
      const View<double***> du("du", 5, 1, 9);
      // A constant field has no derivative, so the adjoint gives nodal values that sum to zero.
      if (conformity == Conformity::curl) {
        basis.curl(Exec(), u, du, Update::add);
        basis.curl_transpose(Exec(), ones, u);
      } else {
        basis.div(Exec(), u, View<double**>(du.data(), 5, 9), Update::add);
        basis.div_transpose(Exec(), View<double**>(ones.data(), 5, 9), u);
      }
      EXPECT_THAT(words_of(du), all_near(0));
      basis.interp_transpose(Exec(), filled<double***>(1, 5, 2, 9), u, Update::add);
      const std::vector<double> sums = words_of(u);
      EXPECT_NEAR(std::accumulate(sums.begin(), sums.end(), 0.0), 5 * 2 * 9, 1e-12);
    }
  }
}

TEST(VectorVerbs, RefuseBadArguments) {
  using Basis = VectorBasis<double>;
  const Space<> space(2, Conformity::curl, 3, 3, portable);
  const View<double**> u("u", 4, 12);
  const View<double**> scalars("du", 4, 9);
  EXPECT_THAT(space.basis.describe(Op::curl).kernel, HasSubstr("2 kernels like"));
  EXPECT_REFUSED(space.basis.div(Exec(), u, scalars), "this is a basis of H(curl), got div");
  EXPECT_REFUSED(space.basis.describe(Op::grad), "got grad");
  EXPECT_REFUSED(space.basis.curl(Exec(), u, View<double***>("du", 4, 2, 9)),
                 "VectorBasis::curl: expected du to have extents (elem = 4, dir = 1, point = 9)");
  EXPECT_REFUSED(space.basis.interp(Exec(), u, View<double***>(u.data(), 4, 2, 9)), "lie apart");
  using Flux = VectorsAndDivergences<double, 2>;
  EXPECT_REFUSED(field<Flux>(space.basis, Dice(0, 1).chain(12)),
                 "expected Vectors or VectorsAndCurls");

  EXPECT_REFUSED(Basis::nedelec(Exec(), 1, space.closed, space.open), "a dim of 2 or 3");
  EXPECT_REFUSED(Basis::nedelec(Exec(), 2, space.open, space.closed), "one node less");
  EXPECT_REFUSED(
      Basis::raviart_thomas(Exec(), 2, space.closed, lagrange({.nodes = 2, .points = 4})),
      "the points and weights");
  EXPECT_REFUSED(Basis::from_tables(Exec(), 3, Conformity::curl, {1, 2, 3}, {1}, {1}),
                 "derivative 3 x points x nodes");
}

INSTANTIATE_WITH_HIP_EXTENDED(VectorBases);

}  // namespace
}  // namespace sumfact::tests::vector_test
