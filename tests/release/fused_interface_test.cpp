// Operators and evaluators, as a program written for 0.1.0 uses them. If a change makes this file
// fail, it breaks such programs too: mend the library, and leave the test as it is.
#include <concepts>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <sumfact/sumfact.hpp>

#include "support.hpp"

namespace release {

using sumfact::Scatter, sumfact::Update;

using Tensor = sumfact::TensorBasis<double>;
using Policy = Kokkos::TeamPolicy<Exec>;
using Both = sumfact::ValuesAndGradients<double, 1>;
using Value = sumfact::Values<double, 1>;
using Slope = sumfact::Gradients<double, 1>;

// The one header also brings what the rest of this file does not use.
static_assert(std::is_same_v<
              decltype(sumfact::cross_check(Exec(), std::declval<sumfact::DenseBasis<double>>())),
              sumfact::Report>);
static_assert(std::copyable<sumfact::Points<double>> && std::copyable<sumfact::Restriction<>> &&
              std::copyable<sumfact::Operator<double>>);

static_assert(std::is_same_v<sumfact::Restriction<>, sumfact::Restriction<Exec>>);
static_assert(std::is_same_v<sumfact::Operator<double>, sumfact::Operator<double, Exec>>);
static_assert(std::is_same_v<sumfact::Evaluator<double, 1>,
                             sumfact::Evaluator<double, 1, sumfact::AnySizes>>);
static_assert(sumfact::Sizes<2, 5>::nodes == 2 && sumfact::Sizes<2, 5>::points == 5);

// There is one component by default, and a gradient has the component first.
static_assert(std::is_same_v<Value, sumfact::Values<double, 1, 1>> &&
              std::is_same_v<Slope, sumfact::Gradients<double, 1, 1>> &&
              std::is_same_v<Both, sumfact::ValuesAndGradients<double, 1, 1>>);
static_assert(std::is_same_v<decltype(sumfact::Values<float, 3, 2>::value), float[2]>);
static_assert(std::is_same_v<decltype(sumfact::Gradients<float, 3, 2>::grad), float[2][3]>);
static_assert(std::is_same_v<decltype(sumfact::ValuesAndGradients<float, 3, 2>::value), float[2]>);
static_assert(
    std::is_same_v<decltype(sumfact::ValuesAndGradients<float, 3, 2>::grad), float[2][3]>);
static_assert(Value{.value = {1}}.value[0] == 1 && Value{{1}}.value[0] == 1);
static_assert(Slope{.grad = {{2}}}.grad[0][0] == 2 && Slope{{{2}}}.grad[0][0] == 2);
static_assert(Both{.value = {1}, .grad = {{2}}}.value[0] == 1 && Both{{1}, {{2}}}.grad[0][0] == 2);

/// The weak form of c (u + u'), with c(element, point). It adds, because `v` starts at zero.
struct Transport {
  View<double**> c;

  KOKKOS_FUNCTION void operator()(int element, int point, const Both& u, Value& v) const {
    v.value[0] += c(element, point) * (u.value[0] + u.grad[0][0]);
  }
};

struct Diffusion {
  KOKKOS_FUNCTION void operator()(int /*element*/, int /*point*/, const Slope& u, Slope& v) const {
    v = u;
  }
};

/// Gathers or scatters, by its arguments.
struct Unknowns {
  View<double***> u;

  KOKKOS_FUNCTION double operator()(int element, int comp, int node) const {
    return u(element, comp, node);
  }

  KOKKOS_FUNCTION void operator()(int element, int comp, int node, double value) const {
    u(element, comp, node) = value;
  }
};

/// Takes 3 + 2 x through each verb, first overwriting and then adding. Each row of `out` gets one
/// result, and the last the weights.
template <class Evaluator>
struct EachVerb {
  Evaluator evaluator;
  View<double**> out;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    const typename Evaluator::template Tiles<double> tiles = evaluator.tiles(team);
    double* const work = evaluator.template tiles<double>(team, 1).work;
    for (int k = 0; k < 2; ++k) {  // The team has one thread.
      tiles.u[k] = 1 + 4 * k;
      tiles.uq[k] = tiles.du[k] = 9;
    }
    evaluator.interp(team, tiles.u, tiles.uq, work);
    evaluator.interp(team, tiles.u, tiles.uq, work, Update::add);
    evaluator.grad(team, tiles.u, tiles.du, work);
    evaluator.grad(team, tiles.u, tiles.du, work, Update::add);
    evaluator.interp_transpose(team, tiles.uq, &out(2, 0), tiles.work);
    evaluator.interp_transpose(team, tiles.uq, &out(2, 0), tiles.work, Update::add);
    evaluator.grad_transpose(team, tiles.du, &out(3, 0), tiles.work);
    evaluator.grad_transpose(team, tiles.du, &out(3, 0), tiles.work, Update::add);
    for (int q = 0; q < evaluator.num_points(); ++q) {
      out(0, q) = tiles.uq[q];
      out(1, q) = tiles.du[q];
      out(4, q) = evaluator.weight(q);
    }
  }
};

namespace {

/// On two elements that share unknown 1.
sumfact::Operator<double> transport(const sumfact::Restriction<>& restriction) {
  const auto c = view_of<double**>({1, 2, 3, 4}, 2, 2);
  return sumfact::make_operator<Both, Value, sumfact::Sizes<2, 2>>(
      Exec(), Tensor(Exec(), 1, hats(), portable), restriction, Transport{c}, c);
}

TEST(Release, Restrictions) {
  const Kokkos::View<std::int64_t**, Kokkos::HostSpace> on_host("indices", 3, 2);
  const sumfact::Restriction<> restriction(Exec(), on_host, 5);
  EXPECT_EQ(restriction.num_elements(), 3);
  EXPECT_EQ(restriction.num_nodes(), 2);
  EXPECT_EQ(restriction.num_unknowns(), 5);
  EXPECT_THROW(sumfact::Restriction<>(Exec(), on_host, 0), std::invalid_argument);
}

TEST(Release, Operators) {
  for (const Scatter scatter : {Scatter::atomic, Scatter::repeatable}) {
    const auto a = transport({Exec(), view_of<int**>({0, 1, 1, 2}, 2, 2), 3, scatter});
    // The physics gives (4, 12) on the first element, and (24, 40) on the second.
    const auto y = nines<double*>(3);
    a.apply(Exec(), view_of<double*>({1, 5, 9}, 3), y);
    EXPECT_TRUE(holds(y, {6, 38, 36}));
    a.apply(Exec(), view_of<double**>({1, 5, 9}, 3, 1), y, Update::add);
    EXPECT_TRUE(holds(y, {12, 76, 72}));
    EXPECT_THROW(a.apply(Exec(), y, y), std::invalid_argument);
    const sumfact::Description description = a.describe();
    EXPECT_EQ(description.path, sumfact::Path::portable);
  }
}

// Only a repeatable scatter needs the second launch, so the labels also show which is the default.
TEST(Release, LabelsOfOperators) {
  const auto indices = view_of<int**>({0, 1, 1, 2}, 2, 2);
  const auto usual = transport({Exec(), indices, 3});
  const auto repeatable = transport({Exec(), indices, 3, Scatter::repeatable});
  const auto x = nines<double*>(3);
  const auto y = nines<double*>(3);
  EXPECT_EQ(labels_of([&] { usual.apply(Exec(), x, y, Update::add); }), Texts{"sumfact::operator"});
  EXPECT_EQ(labels_of([&] { repeatable.apply(Exec(), x, y, Update::add); }),
            (Texts{"sumfact::operator", "sumfact::operator::sum"}));
}

TEST(Release, OperatorsWithOwnGatherAndScatter) {
  const Tensor basis(Exec(), 1, hats(), portable);
  const Unknowns from{view_of<double***>({1, 5, 5, 11}, 2, 1, 2)};
  const Unknowns to{nines<double***>(2, 1, 2)};
  sumfact::apply_operator<Slope, Slope>(Exec(), basis, 2, from, Diffusion{}, to);
  EXPECT_TRUE(holds(to.u, {-2, 2, -3, 3}));

  const auto c = view_of<double**>({1, 2}, 1, 2);
  sumfact::apply_operator<Both, Value, sumfact::Sizes<2, 2>>(Exec(), basis, 1, from, Transport{c},
                                                             to, c, c, c);
  EXPECT_TRUE(holds(to.u, {6, 10, -3, 3}));
}

template <class Evaluator>
void expect_verbs_in_a_team() {
  const Tensor basis(Exec(), 1, hats(), portable);
  const Evaluator evaluator(basis);
  EXPECT_EQ(evaluator.num_nodes(), 2);
  EXPECT_EQ(evaluator.num_points(), 2);
  // How much work space a verb needs is the library's affair, but the scratch must hold it.
  EXPECT_GE(evaluator.scratch_bytes(), 8 * (2 + 2 + 2 + evaluator.work_size()));
  EXPECT_EQ(evaluator.scratch_bytes(), evaluator.template scratch_bytes<double>());

  Policy policy(1, 1);
  policy.set_scratch_size(0, Kokkos::PerTeam(evaluator.scratch_bytes()));
  policy.set_scratch_size(1, Kokkos::PerTeam(evaluator.scratch_bytes()));
  const auto out = nines<double**>(5, 2);
  Kokkos::parallel_for("each verb", policy, EachVerb<Evaluator>{evaluator, out});
  EXPECT_TRUE(holds(out, {4, 8, 4, 4, 10, 14, -8, 8, 0.5, 1.5}));
}

TEST(Release, Evaluators) {
  expect_verbs_in_a_team<sumfact::Evaluator<double, 1>>();
  expect_verbs_in_a_team<sumfact::Evaluator<double, 1, sumfact::Sizes<2, 2>>>();
  using Square = sumfact::Evaluator<double, 2>;
  EXPECT_THROW(Square(Tensor(Exec(), 1, hats(), portable)), std::invalid_argument);
}

TEST(Release, TilesOfOnesOwn) {
  using Tiles = sumfact::Evaluator<double, 1>::Tiles<double>;
  double t[] = {1, 2, 3, 4};
  for (const Tiles& tiles :
       {Tiles{.u = t, .uq = t + 1, .du = t + 2, .work = t + 3}, Tiles{t, t + 1, t + 2, t + 3}}) {
    EXPECT_TRUE(near({*tiles.u, *tiles.uq, *tiles.du, *tiles.work}, {1, 2, 3, 4}));
  }
}

}  // namespace
}  // namespace release
