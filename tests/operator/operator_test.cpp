// Fused operators against the reference. On a GPU, the listed sizes take the column kernel.
#include <limits>
#include <numeric>

#include "support/operators.hpp"
#include "support/paths.hpp"

namespace sumfact::tests::operator_test {
namespace {

constexpr bool on_gpu = !detail::is_host<Exec>;

Basis1D gauss_basis(int p, int q) { return lagrange({.nodes = p, .points = q}); }

Restriction<> restriction_of(const OperatorCase& c, Scatter scatter = Scatter::atomic) {
  const Kokkos::View<const int**, Kokkos::LayoutRight, Kokkos::HostSpace> indices(
      c.indices.data(), c.elements, c.shape.num_nodes());
  return {Exec(), indices, c.unknowns, scatter};
}

template <class Scalar>
View<Scalar**> input_of(const OperatorCase& c) {
  View<Scalar**> x("x", c.unknowns, c.signature.in.fields[0].components);
  const auto words = view_of(std::vector<Scalar>(c.x.begin(), c.x.end()));
  Kokkos::deep_copy(View<Scalar*>(x.data(), x.size()), words);
  return x;
}

template <class Scalar>
void expect_both_updates(const OperatorCase& c, const Operator<Scalar>& a) {
  for (const Update update : {Update::overwrite, Update::add}) {
    const double before = update == Update::add ? 2 : NAN;
    const auto y = filled<Scalar**>(before, c.unknowns, c.signature.out.fields[0].components);
    a.apply(Exec(), input_of<Scalar>(c), y, update);
    const std::vector<Scalar> words = words_of(y);
    c.expect({words.begin(), words.end()}, std::numeric_limits<Scalar>::epsilon(),
             update == Update::add ? before : 0);
  }
}

/// With both mappings and scatters. `gpu_kernel` is the kind that a GPU must choose.
template <class In, class Out, class... Listed>
void expect_right(const std::vector<Basis1D>& axes, const char* gpu_kernel, int elements = 19) {
  using Scalar = typename detail::PointTraits<In>::Scalar;
  const OperatorCase c{axes, signature_of<In, Out>, elements};
  SCOPED_TRACE(detail::name_of(c.shape));
  for (const bool team : {false, true}) {
    const TensorBasis<Scalar> basis(Exec(), axes,
                                    {Path::portable, team ? Mapping::team : Mapping::automatic});
    for (const Scatter scatter : {Scatter::atomic, Scatter::repeatable}) {
      const auto a = make_operator<In, Out, Listed...>(Exec(), basis, restriction_of(c, scatter),
                                                       Coupled<In, Out>{});
      EXPECT_THAT(a.describe().kernel,
                  testing::StartsWith(on_gpu ? gpu_kernel : (team ? "unfused" : "simd")));
      expect_both_updates(c, a);
    }
  }
}

template <class In, class Out>
void expect_right_on_every_kind_of_basis() {
  constexpr int dim = detail::PointTraits<In>::dim;
  const auto check = [](const Basis1D& line, const char* gpu_kernel) {
    expect_right<In, Out, Sizes<3, 4>, Sizes<4, 4>, Sizes<4, 2>>({dim, line}, gpu_kernel);
  };
  check(gauss_basis(3, 4), "columns");
  check(gauss_basis(4, 4), "columns");
  check(collocated_basis(4), "columns");
  check(gauss_basis(2, 6), "tiles");
  check(gauss_basis(4, 2), "tiles");
  check(gauss_basis(1, 1), "tiles");
  check(random_basis(3, 4), "tiles");
  for (const Basis1D& first : {random_basis(3, 2), gauss_basis(2, 5)}) {
    std::vector<Basis1D> mixed{first, collocated_basis(3), gauss_basis(2, 3)};
    mixed.erase(mixed.begin() + dim, mixed.end());
    expect_right<In, Out, Sizes<3, 4>, Sizes<4, 4>, Sizes<4, 2>>(mixed, "tiles");
    if (dim > 1) {  // Values and gradients then meet at the nodes through an identity.
      std::swap(mixed.front(), mixed[1 % dim]);
      expect_right<In, Out, Sizes<3, 4>, Sizes<4, 4>, Sizes<4, 2>>(mixed, "tiles");
    }
  }
}

TEST(Operators, Mass) {
  expect_right_on_every_kind_of_basis<Values<double, 3>, Values<double, 3>>();
}

TEST(Operators, Diffusion) {
  expect_right_on_every_kind_of_basis<Gradients<double, 3>, Gradients<double, 3>>();
}

TEST(Operators, Divergence) {
  expect_right_on_every_kind_of_basis<Gradients<double, 2, 2>, Values<double, 2>>();
}

TEST(Operators, FluxInFloat) {
  expect_right_on_every_kind_of_basis<Values<float, 3, 2>, ValuesAndGradients<float, 3, 3>>();
}

TEST(Operators, EverythingIn1D) {
  using Point = ValuesAndGradients<double, 1, 2>;
  expect_right_on_every_kind_of_basis<Point, Point>();
}

TEST(Operators, EXTENDED(WhereAnElementOutgrowsLevel0Scratch)) {
  using Point = ValuesAndGradients<double, 3, 3>;
  expect_right<Point, Point>({3, gauss_basis(3, 9)}, "unfused", 2);
}

class SmallOperator : public testing::Test {
 protected:
  using Point = Gradients<double, 2>;

  Operator<double> make(const Restriction<>& restriction) const {
    return make_operator<Point, Point, Sizes<3, 4>>(Exec(), basis_, restriction,
                                                    Coupled<Point, Point>{});
  }

  OperatorCase c_{{2, gauss_basis(3, 4)}, signature_of<Point, Point>, 500};
  TensorBasis<double> basis_{Exec(), c_.axes, {.path = Path::portable}};
};

TEST_F(SmallOperator, OnADiscontinuousSpace) {
  c_.unknowns = static_cast<int>(c_.indices.size());
  c_.x = random_values(c_.unknowns, 5);
  std::iota(c_.indices.rbegin(), c_.indices.rend(), 0);
  expect_both_updates(c_, make(restriction_of(c_)));
  expect_both_updates(c_, make(restriction_of(c_, Scatter::repeatable)));
}

// With two or more threads on a host, the unfused engine adds to the same unknowns at once.
TEST_F(SmallOperator, AddsAtomicallyToAFewUnknowns) {
  c_.unknowns = 3;
  c_.indices = c_.random_indices();
  c_.x.resize(3);
  basis_ = TensorBasis<double>(Exec(), c_.axes, {.mapping = Mapping::team});
  const auto a =
      make_operator<Point, Point>(Exec(), basis_, restriction_of(c_), Coupled<Point, Point>{});
  EXPECT_THAT(a.describe().kernel, testing::StartsWith(on_gpu ? "tiles" : "unfused"));
  expect_both_updates(c_, a);
}

TEST_F(SmallOperator, WhereFewUnknownsAreInUse) {
  c_.unknowns *= 9;
  c_.x = random_values(c_.unknowns, 5);
  std::for_each(c_.indices.begin(), c_.indices.end(), [](int& index) { index *= 9; });
  expect_both_updates(c_, make(restriction_of(c_)));
  expect_both_updates(c_, make(restriction_of(c_, Scatter::repeatable)));
}

TEST_F(SmallOperator, RepeatsItsBits) {
  const Operator<double> a = make(restriction_of(c_, Scatter::repeatable));
  const View<double*> y("y", c_.unknowns);
  a.apply(Exec(), view_of(c_.x), y);
  const std::vector<double> first = words_of(y);
  for (int again = 0; again < 5; ++again) {
    a.apply(Exec(), view_of(c_.x), y);
    ASSERT_EQ(words_of(y), first);
  }
}

TEST_F(SmallOperator, TakesStridedVectorsAndWideIndicesOnTheDevice) {
  View<std::int64_t**, Kokkos::LayoutLeft> indices("indices", c_.elements, 9);
  const auto host = Kokkos::create_mirror_view(indices);
  for (int k = 0; k < std::ssize(c_.indices); ++k) {
    host(k / 9, k % 9) = c_.indices[k];
  }
  Kokkos::deep_copy(indices, host);
  const auto both = filled<double**>(7, c_.unknowns, 3);
  Kokkos::deep_copy(Kokkos::subview(both, Kokkos::ALL, 0), view_of(c_.x));
  make({Exec(), indices, c_.unknowns})
      .apply(Exec(), Kokkos::subview(both, Kokkos::ALL, 0), Kokkos::subview(both, Kokkos::ALL, 1));

  const std::vector<double> words = words_of(both);
  std::vector<double> y;
  for (int u = 0; u < c_.unknowns; ++u) {
    y.push_back(words[3 * u + 1]);
    ASSERT_EQ(words[3 * u + 2], 7);
  }
  c_.expect(y, 2e-16);
}

struct GatherByIndex {
  View<int*> indices;
  View<double*> x;

  KOKKOS_FUNCTION double operator()(int e, int /*c*/, int node) const {
    return x(indices(9 * e + node));
  }
};

struct ScatterByIndex {
  View<int*> indices;
  View<double*> y;

  KOKKOS_FUNCTION void operator()(int e, int /*c*/, int node, double value) const {
    Kokkos::atomic_add(&y(indices(9 * e + node)), value);
  }
};

TEST_F(SmallOperator, WithFunctors) {
  const View<double*> y("y", c_.unknowns);
  const auto apply = [&](std::int64_t elements) {
    apply_operator<Point, Point, Sizes<3, 4>>(
        Exec(), basis_, elements, GatherByIndex{view_of(c_.indices), view_of(c_.x)},
        Coupled<Point, Point>{}, ScatterByIndex{view_of(c_.indices), y});
  };
  apply(0);
  EXPECT_REFUSED(apply(-1), "apply_operator: expected from 0 to 2^31 - 1 elements, got -1");
  apply(c_.elements);
  c_.expect(words_of(y), 2e-16);
}

TEST_F(SmallOperator, GivesTheSameWhateverItIsToldToFetch) {
  const auto make_reading = [&](const auto&... reads) {
    return make_operator<Point, Point, Sizes<3, 4>>(Exec(), basis_, restriction_of(c_),
                                                    Coupled<Point, Point>{}, reads...);
  };
  const View<float***> large("large", c_.elements, 3, 4001);
  expect_both_updates(c_, make_reading(large, Kokkos::subview(large, Kokkos::ALL, 1, Kokkos::ALL),
                                       View<int**, Kokkos::LayoutLeft>("left", c_.elements, 7)));
  EXPECT_REFUSED(make_reading(View<double*>("short", 499)), "all 500 elements, got 499");
}

TEST_F(SmallOperator, WithNoElementsClearsItsOutput) {
  const auto y = filled<double*>(NAN, 4);
  make({Exec(), View<int**>(), 4}).apply(Exec(), View<double*>("x", 4), y);
  EXPECT_THAT(words_of(y), testing::Each(0.0));
  make({Exec(), View<int**>(), 0}).apply(Exec(), View<double*>(), View<double*>());
}

TEST_F(SmallOperator, RefusesAnIndexOutOfRange) {
  c_.indices[9 * 7 + 2] = c_.unknowns;
  EXPECT_REFUSED(restriction_of(c_), "from 0 to 2252, got 2253 at element 7, node 2");
  c_.indices[4] = -1;
  EXPECT_REFUSED(restriction_of(c_), "got -1 at element 0, node 4");
  EXPECT_REFUSED(Restriction<>(Exec(), filled<std::int64_t**>(0x1p32, 1, 9), 5), "got 4294967296");
  EXPECT_REFUSED(Restriction<>(Exec(), View<int**>("one", 1, 1), 0), "there are no unknowns");
  EXPECT_REFUSED(Restriction<>(Exec(), View<int**>(), std::int64_t{1} << 31), "2^31 - 1");
}

TEST_F(SmallOperator, HasARestrictionThatKnowsItsSizes) {
  const Restriction<> restriction = restriction_of(c_);
  EXPECT_EQ(restriction.num_elements(), 500);
  EXPECT_EQ(restriction.num_nodes(), 9);
  EXPECT_EQ(restriction.num_unknowns(), 2253);
}

TEST_F(SmallOperator, RefusesWhatDoesNotMatch) {
  EXPECT_REFUSED(make({Exec(), View<int**>("indices", 2, 8), 1}), "the 9 nodes of the basis");
  const Operator<double> a = make(restriction_of(c_));
  const auto y = filled<double*>(7, c_.unknowns);
  EXPECT_REFUSED(a.apply(Exec(), View<double*>("x", 3), y), "x to have extents (unknown = 2253)");
  EXPECT_REFUSED(a.apply(Exec(), View<double**>("x", c_.unknowns, 2), y), "comp = 1");
  EXPECT_REFUSED(a.apply(Exec(), y, y), "overlap");
  EXPECT_THAT(words_of(y), testing::Each(7.0));

  basis_ = TensorBasis<double>(Exec(), 1, gauss_basis(9, 9), {.path = Path::portable});
  EXPECT_REFUSED(make(restriction_of(c_)), "expected a basis of dimension 2");
}

}  // namespace
}  // namespace sumfact::tests::operator_test
