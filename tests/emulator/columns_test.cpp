// The column kernel of fused operators, which no host runs, on the emulator.
#include <sumfact/detail/fused/column_sweep.hpp>

#include "emulator/team.hpp"
#include "support/operators.hpp"

namespace sumfact::detail {
namespace {

template <class In, class Out, int P, int Q, bool Collocated, int Wave>
struct Planned {
  static constexpr ColumnPlan plan{tests::signature_of<In, Out>, P, Q, Collocated, 8, Wave};
};

struct CaseAccess {
  const tests::OperatorCase& c;
  std::vector<double>& y;

  int locate(int e, int node) const { return c.indices.at(e * c.shape.num_nodes() + node); }

  double read(int /*e*/, int component, int /*node*/, int place) const {
    return c.x.at(place * c.signature.in.components + component);
  }

  template <class Use>
  void deliver(const Use& use) const {
    use([&](int /*e*/, int component, int /*node*/, int place, double value) {
      y.at(place * c.signature.out.components + component) += value;
    });
  }
};

template <class In, class Out, int P, int Q, bool Collocated = false, int Wave = 32>
void expect_right() {
  using Plan = Planned<In, Out, P, Q, Collocated, Wave>;
  using Coupled = Physics<In, Out, tests::Coupled<In, Out>>;
  using Tables = PackedTables<double, Plan::plan.table_size(), false>;
  constexpr ColumnPlan plan = Plan::plan;
  static_assert(plan.fits());

  const Basis1D line =
      Collocated ? tests::collocated_basis(P) : lagrange({.nodes = P, .points = Q});
  const tests::OperatorCase c{{Coupled::dim, line}, plan.signature, plan.items() + 1};
  const std::vector<double> folded = column_tables(c.axes);
  ASSERT_EQ(folded.size(), plan.table_size());

  emulator::settings() = {.whole_waves = false};
  std::vector<double> y(c.unknowns * plan.signature.out.components);
  const emulator::Team team{plan.threads()};
  for (int first = 0; first < c.elements; first += plan.items()) {
    std::vector<double> scratch(plan.scratch_size(), NAN);
    emulator::run_grid({1, 1, plan.threads()}, [&] {
      ColumnSweep<Plan, emulator::Team, Tables, Coupled, CaseAccess>(team, {folded.data()}, {},
                                                                     {c, y}, scratch.data())
          .run(first, c.elements - first);
    });
  }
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

TEST(EmulatedColumns, LargestWithNoRoomForPadding) {
  expect_right<Gradients<double, 3, 3>, Gradients<double, 3, 3>, 2, 10>();
}

}  // namespace
}  // namespace sumfact::detail
