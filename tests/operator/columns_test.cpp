// The kernel and the launcher that operators use on a GPU, which no host runs, on the emulator.
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/operator/chooser.hpp>

#include <list>

#include "emulator/team.hpp"
#include "support/operators.hpp"

namespace sumfact::detail::columns_test {
namespace {

using emulator::Family;
using Access = IndexedAccess<double, 1, 1>;

/// The column kernel of one family of GPUs, on what a TensorBasis there would keep for operators.
template <class In, class Out, int P, int Q, Family family>
struct Columns {
  using Exec = emulator::Gpu<family>;
  using Physics = tests::CoupledPhysics<In, Out>;

  template <ColumnVariant variant>
  using Evaluator = ColumnEvaluator<GpuOf<Exec>, Physics, FieldSizes<Q, P, P>, variant>;

  explicit Columns(const std::vector<Basis1D>& axes)
      : tables(axes,
               [this](const std::vector<double>& t) { return uploads.emplace_back(t).data(); }),
        basis(tables, nullptr, Dispatcher("test", {}, Paths::one, 0),
              TeamStyle::of(GpuOf<Exec>::architecture)) {
    chooser.template ask<Evaluator<(P == Q ? ColumnVariant::collocated : ColumnVariant::plain)>>(
        form(1));
  }

  OperatorForm<double> form(int elements) const {
    return {Physics::signature, {&basis, &basis}, elements};
  }

  std::list<std::vector<double>> uploads;
  TensorTables<double> tables;
  OperatorBasis<double> basis;
  Chooser<Path::portable, Exec, Physics, Access> chooser;
};

template <class In, class Out, int P, int Q, Family family = Family::sm_90>
void expect_right() {
  constexpr Signature signature = tests::signature_of<In, Out>;
  const std::vector<Basis1D> axes(
      signature.dim, P == Q ? tests::collocated_basis(P) : lagrange({.nodes = P, .points = Q}));
  const Columns<In, Out, P, Q, family> columns(axes);
  ASSERT_TRUE(columns.chooser.offer);

  // One team is full, and a second has one element.
  const tests::OperatorCase c{axes, signature, columns.chooser.offer.items + 1};
  emulator::settings() = {.whole_waves = false};
  const std::vector<double> y = c.result_of([&](const Access& access) {
    launch_offer(columns.chooser.offer, emulator::Gpu<family>{}, columns.form(c.elements),
                 tests::CoupledPhysics<In, Out>{}, access);
  });
  emulator::settings() = {};
  c.expect(y, 2e-16);
}

template <class In, class Out>
void expect_right_on_each_kind_of_basis() {
  expect_right<In, Out, 3, 4>();
  expect_right<In, Out, 2, 5, Family::gfx950>();
  expect_right<In, Out, 3, 3, Family::gfx1100>();
}

TEST(EmulatedColumns, In1D) {
  expect_right_on_each_kind_of_basis<ValuesAndGradients<double, 1>, Gradients<double, 1, 2>>();
}

TEST(EmulatedColumns, In2D) {
  expect_right_on_each_kind_of_basis<Values<double, 2, 2>, ValuesAndGradients<double, 2>>();
}

TEST(EmulatedColumns, In3D) {
  expect_right_on_each_kind_of_basis<Values<double, 3>, Values<double, 3, 2>>();
  expect_right_on_each_kind_of_basis<Gradients<double, 3, 2>, Values<double, 3>>();
  expect_right_on_each_kind_of_basis<ValuesAndGradients<double, 3, 2>, Gradients<double, 3, 2>>();
}

TEST(EmulatedColumns, AreOfferedOnlyForTheirSizesAndSymmetricTables) {
  const auto is_offered = [](const Basis1D& line) {
    const std::vector<Basis1D> axes(3, line);
    return static_cast<bool>(
        Columns<Values<double, 3>, Values<double, 3, 2>, 3, 4, Family::sm_90>(axes).chooser.offer);
  };
  EXPECT_TRUE(is_offered(lagrange({.nodes = 3, .points = 4})));
  EXPECT_FALSE(is_offered(lagrange({.nodes = 3, .points = 5})));
  EXPECT_FALSE(is_offered(tests::random_basis(3, 4)));
}

template <Family family>
using Laplacian = ColumnEvaluator<GpuOf<emulator::Gpu<family>>,
                                  tests::CoupledPhysics<Gradients<double, 3>, Gradients<double, 3>>,
                                  FieldSizes<5, 4, 4>, ColumnVariant::plain>;

TEST(EmulatedColumns, ArePlannedFromTheNumbersOfTheirOwnGpu) {
  EXPECT_EQ(Laplacian<Family::gfx942>::plan().wave, 64);
  EXPECT_EQ(Laplacian<Family::gfx1100>::plan().wave, 32);
  // Lines along axis 0 meet no conflict if a plane is one scalar more than a multiple of the banks.
  EXPECT_EQ(Laplacian<Family::gfx942>::layout.for_derivative[0].plane % 16, 1);
  EXPECT_EQ(Laplacian<Family::gfx950>::layout.for_derivative[0].plane % 32, 1);
  EXPECT_EQ(Laplacian<Family::gfx942>::min_teams, 1);
  EXPECT_GT(Laplacian<Family::sm_90>::min_teams, 1);
  EXPECT_EQ(architecture_of("sm_80").unit_lds, 164 * 1024);
}

TEST(EmulatedColumns, EXTENDED(LargestWithNoRoomForPadding)) {
  expect_right<Gradients<double, 3, 3>, Gradients<double, 3, 3>, 2, 10>();
}

}  // namespace
}  // namespace sumfact::detail::columns_test
