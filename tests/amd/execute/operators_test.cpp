// One small case of each fused kernel of the HIP path. Kokkos lends only its names and its atomics.
#include <sumfact/detail/spaces.hpp>

// Kokkos is not linked, so it has no locks to prepare. No case here needs them.
#undef SUMFACT_PREPARE_WIDE_ATOMICS
#define SUMFACT_PREPARE_WIDE_ATOMICS() static_cast<void>(0)

#include <numeric>

#include <sumfact/detail/geometry/monomials.hpp>
#include <sumfact/detail/operator/compiled.hpp>

#include "support.hpp"
#include "support/operators.hpp"

namespace sumfact::tests::amd_operators_test {

/// An execution space that the library takes for an AMD GPU.
struct Gpu {
  using memory_space = Gpu;
};

}  // namespace sumfact::tests::amd_operators_test

template <>
void sumfact::detail::launch_on_hip_path(const tests::amd_operators_test::Gpu& /*exec*/,
                                         const void* kernel, const LeagueSizes& sizes,
                                         void** arguments) {
  tests::hip_path().launch({}, kernel, sizes.teams, sizes.threads,
                           static_cast<int>(sizes.scratch_bytes), arguments);
}

template <>
int sumfact::detail::spilled_on_hip_path<sumfact::tests::amd_operators_test::Gpu>(
    const void* /*kernel*/) {
  return 0;  // No runtime is here to ask, and each case is to run whatever it spills.
}

namespace sumfact::tests::amd_operators_test {

using detail::FieldSizes, detail::MeshKind, detail::OperatorBasis, detail::OperatorForm;
using Point = ValuesAndGradients<double, 3>;
using Physics = CoupledPhysics<Point, Point>;
using Access = detail::IndexedAccess<double, 1, 1>;
using Amd = detail::GpuOf<Gpu>;
using Listed = FieldSizes<3, 2, 2>;

constexpr auto plain = detail::ColumnVariant::plain;
constexpr detail::TeamStyle style = detail::TeamStyle::of(Amd::architecture);

class Operators : public testing::Test {
 protected:
  static constexpr int elements = 2;

  OperatorBasis<double> basis_of(const detail::TensorTables<double>& tables,
                                 const detail::PointTables<double>* at_points = nullptr) const {
    return {tables, at_points, dispatcher_, style};
  }

  static OperatorForm<double> form_of(const OperatorBasis<double>& basis) {
    return {Physics::signature, {&basis, &basis}, elements};
  }

  /// All inputs are the one vector.
  template <class Evaluator>
  void expect_right(const OperatorForm<double>& form,
                    const typename Evaluator::Physics& physics = {},
                    std::span<const detail::DirectTarget<double>> direct = {}) const {
    using Own = detail::AccessFor<typename Evaluator::Physics>;
    detail::Chooser<Path::hip, Gpu, typename Evaluator::Physics, Own> chooser;
    chooser.template ask<Evaluator>(form);
    ASSERT_TRUE(chooser.offer);
    const OperatorCase c{axes_, form.signature, elements};
    c.expect(c.result_of([&](const Access& access) {
      const std::array inputs{access.in[0], access.in[0]};
      launch_offer(chooser.offer, Gpu{}, form, physics,
                   Own::with({inputs.data(), access.out, direct}));
    }),
             2e-16);
  }

  detail::Dispatcher dispatcher_{"test", {}, detail::Paths::one, 0};
  std::vector<Basis1D> axes_{3, lagrange({.nodes = 2, .points = 3})};
  detail::TensorTables<double> tables_{axes_, keep};
};

TEST_F(Operators, Columns) {
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<hip::detail::TunedColumns<Amd, Physics, Listed, plain, MeshKind::any>>(
      form_of(basis));
}

// It has two components, whose points take more than one band.
TEST_F(Operators, Components) {
  using Pair = ValuesAndGradients<double, 3, 2>;
  using Evaluator = hip::detail::ComponentEvaluator<Amd, CoupledPhysics<Pair, Pair>, Listed, plain,
                                                    MeshKind::any, detail::Vendor::amd>;
  static_assert(Evaluator::layout.band < Listed::points && Evaluator::threads > 64);
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<Evaluator>({Evaluator::Physics::signature, {&basis, &basis}, elements});
}

/// On cells that are the reference element, with weights of 1, it is the same physics.
struct OnCells {
  SUMFACT_INLINE void operator()(const Site<double, 3>& at, const Point& u, Point& v) const {
    Coupled<Point, Point>{}(at.element, at.point, u, v);
  }
};

TEST_F(Operators, ComponentsOnAMeshOfOrder2) {
  std::vector<double> rule(27, 1);
  std::ranges::copy(detail::offsets_of_points(axes_), std::back_inserter(rule));
  std::vector<double> coefficients(std::size_t{elements} * detail::quadratic_size(3));
  for (int k = 0; k < 3 * elements; ++k) {
    coefficients[k / 3 * detail::quadratic_size(3) + 3 * detail::power(3, k % 3) + k % 3] = 1;
  }
  const detail::Maps<double> maps{.rule = rule.data(),
                                  .points = 27,
                                  .step = detail::MapHandle::of(1, detail::MapKind::curved),
                                  .kind = MeshKind::quadratic,
                                  .quadratics = coefficients.data()};
  const OperatorBasis<double> basis = basis_of(tables_);
  OperatorForm<double> form = form_of(basis);
  form.mesh_maps = &maps;
  using OnMesh = detail::Physics<detail::CellDomain<double, 3>, Physics::In, Physics::Out, OnCells>;
  expect_right<hip::detail::ComponentEvaluator<Amd, OnMesh, Listed, plain, MeshKind::quadratic,
                                               detail::Vendor::amd>>(form);
}

using detail::ArgumentKind, detail::Flow, detail::Listing;

template <class Function, class In, class... Listings>
using InComponents = hip::detail::ComponentEvaluator<
    Amd,
    detail::Physics<detail::QuadratureDomain, In, Physics::Out, Function,
                    detail::Arguments<double, Listings...>>,
    std::conditional_t<In::count == 1, Listed, FieldSizes<3, 2, 2, 2>>, plain, MeshKind::any,
    detail::Vendor::amd>;

// A linear physics is its own Jacobian.
TEST_F(Operators, Linearized) {
  using Duals = ValuesAndGradients<Dual<double>, 3>;
  using Evaluator = InComponents<Coupled<Duals, Duals>, detail::FieldsOf<Point, Point>,
                                 Listing<Flow::forward, ArgumentKind::linearized, Point>,
                                 Listing<Flow::transposed, ArgumentKind::field, Point>>;
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<Evaluator>({Evaluator::Physics::signature, {&basis, &basis, &basis}, elements});
}

struct Counting {
  SUMFACT_INLINE void operator()(int e, int q, const Point& u, double given, Point& v, double& sum,
                                 double& most, double& kept) const {
    Coupled<Point, Point>{}(e, q, u, v);
    sum = given;
    most = kept = -given;
  }
};

TEST_F(Operators, PointDataAndTotals) {
  using Evaluator =
      InComponents<Counting, Physics::In, Listing<Flow::forward, ArgumentKind::field, Point>,
                   Listing<Flow::forward, ArgumentKind::point_data, double>,
                   Listing<Flow::transposed, ArgumentKind::field, Point>,
                   Listing<Flow::transposed, ArgumentKind::integral, double>,
                   Listing<Flow::transposed, ArgumentKind::maximum, double>,
                   Listing<Flow::transposed, ArgumentKind::point_data, double>>;
  std::vector<double> given(std::size_t{27} * elements);
  std::iota(given.begin(), given.end(), 1);
  std::vector<double> kept(given.size());
  std::vector<detail::PartialTotal> totals(2);
  const detail::DirectTarget<double> targets[] = {
      {ArgumentKind::integral, 1, {}, totals.data(), 1},
      {ArgumentKind::maximum, 1, {}, &totals[1], 1},
      {ArgumentKind::point_data, 1, {kept.data(), 27, 0, 0, 1}, nullptr, 1}};
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<Evaluator>(form_of(basis), {{}, {}, {{{given.data(), 27, 0, 0, 1}}}}, targets);
  EXPECT_EQ(totals[0].sum, 54 * 55 / 2);
  EXPECT_EQ(detail::PartialTotal::number_of(totals[1].rank), -1);
  std::ranges::transform(given, given.begin(), std::negate<>());
  EXPECT_EQ(kept, given);
}

TEST_F(Operators, Slices) {
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<hip::detail::SliceEvaluator<Amd, Physics, Listed, plain, MeshKind::any>>(
      form_of(basis));
}

TEST_F(Operators, Tiles) {
  const OperatorBasis<double> basis = basis_of(tables_);
  expect_right<detail::TileEvaluator<Amd, Physics>>(form_of(basis));
}

struct OneSide : detail::QuadratureDomain {
  static constexpr int sides = 1;
};

// To its kernel, a face is an element with one point on the last axis.
TEST_F(Operators, Faces) {
  axes_[2] = random_basis(2, 1);
  const detail::TensorTables<double> tables(axes_, keep);
  const OperatorBasis<double> basis = basis_of(tables);
  expect_right<detail::FaceEvaluator<Amd, Physics, Listed>>(form_of(basis));

  // In AMD's plan, several threads share a point that has this many components.
  using Triple = ValuesAndGradients<double, 3, 3>;
  using Three = detail::FieldsOf<Triple>;
  using OnOneSide = detail::Physics<OneSide, Three, Three, Coupled<Triple, Triple>>;
  using Tuned = hip::detail::TunedEvaluators<detail::Vendor::amd>::Faces<Amd, OnOneSide, Listed>;
  static_assert(Tuned::plan.groups > 1);
  expect_right<Tuned>({Tuned::Physics::signature, {&basis, &basis}, elements});
}

TEST_F(Operators, Dense) {
  const detail::DenseTables<double> tables = dense_tables_of(axes_);
  const OperatorBasis<double> basis(tables, dispatcher_, style);
  expect_right<detail::DenseEvaluator<Amd, Physics>>(form_of(basis));
}

TEST_F(Operators, AtPoints) {
  using AtPoints =
      detail::Physics<detail::PointsDomain, Physics::In, Physics::Out, Coupled<Point, Point>>;
  const detail::PointTables<double> at_points = detail::point_tables_of(tables_);
  const OperatorBasis<double> basis = basis_of(tables_, &at_points);
  const QuadratureCloud points(axes_, elements);
  OperatorForm<double> form = form_of(basis);
  form.cloud = points.cloud();
  expect_right<detail::PointEvaluator<Amd, AtPoints, FieldSizes<0, 2, 2>>>(form);
}

}  // namespace sumfact::tests::amd_operators_test
