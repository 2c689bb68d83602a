// The kernel and the launcher that operators use on a GPU, which no host runs, on the emulator.
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/operator/column_kernel.hpp>

#include <list>

#include "emulator/team.hpp"
#include "support/operators.hpp"

namespace sumfact::detail::columns_test {
namespace {

/// What a TensorBasis on a GPU would keep for its operators.
class GpuBasis {
 public:
  explicit GpuBasis(const std::vector<Basis1D>& axes)
      : tables_(axes,
                [this](const std::vector<double>& t) { return uploads_.emplace_back(t).data(); }),
        basis_(tables_, nullptr, Dispatcher("test", {}, Paths::one, 0), gpu_style) {}

  OperatorForm<double> form(const Signature& signature, int elements = 1) const {
    return single_basis_form("test", basis_, signature, elements, 0);
  }

 private:
  std::list<std::vector<double>> uploads_;
  TensorTables<double> tables_;
  OperatorBasis<double> basis_;
};

template <class In, class Out, int P, int Q, int Wave>
auto engine_for(const GpuBasis& basis) {
  return column_engine<Path::portable, emulator::Gpu<Wave>, tests::CoupledPhysics<In, Out>,
                       IndexedAccess<double, 1, 1>, FieldSizes<Q, P, P>>(
      basis.form(tests::signature_of<In, Out>));
}

template <class In, class Out, int P, int Q, bool Collocated = false, int Wave = 32>
void expect_right() {
  constexpr Signature signature = tests::signature_of<In, Out>;
  const std::vector<Basis1D> axes(
      signature.dim, Collocated ? tests::collocated_basis(P) : lagrange({.nodes = P, .points = Q}));
  const GpuBasis basis(axes);
  const auto engine = engine_for<In, Out, P, Q, Wave>(basis);
  ASSERT_TRUE(engine);

  // One team is full, and a second has one element.
  const tests::OperatorCase c{axes, signature, engine.info.items + 1};
  emulator::settings() = {.whole_waves = false};
  const std::vector<double> y = c.result_of([&](const IndexedAccess<double, 1, 1>& access) {
    engine.launch({}, basis.form(signature, c.elements), {}, access);
  });
  emulator::settings() = {};
  c.expect(y, 2e-16);
}

template <class In, class Out>
void expect_right_on_each_kind_of_basis() {
  expect_right<In, Out, 3, 4>();
  expect_right<In, Out, 2, 5, false, 64>();
  expect_right<In, Out, 3, 3, true>();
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
    return static_cast<bool>(
        engine_for<Values<double, 3>, Values<double, 3, 2>, 3, 4, 32>(GpuBasis({3, line})));
  };
  EXPECT_TRUE(is_offered(lagrange({.nodes = 3, .points = 4})));
  EXPECT_FALSE(is_offered(lagrange({.nodes = 3, .points = 5})));
  EXPECT_FALSE(is_offered(tests::random_basis(3, 4)));
}

TEST(EmulatedColumns, EXTENDED(LargestWithNoRoomForPadding)) {
  expect_right<Gradients<double, 3, 3>, Gradients<double, 3, 3>, 2, 10>();
}

}  // namespace
}  // namespace sumfact::detail::columns_test
