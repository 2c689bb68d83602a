// The portable kernels with teams of many threads. The emulator shows a missing barrier every time,
// and needs no threaded Kokkos.
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/check/reference.hpp>

#include "basis/chunk_tiles.hpp"
#include "emulator/team.hpp"
#include "support/checks.hpp"
#include "support/gpus.hpp"

namespace sumfact::detail::emulated_teams_test {
namespace {

template <int Dim, Op op>
void expect_right_on_teams(Order order, int threads) {
  const std::vector<Basis1D> axes(Dim, tests::random_basis(5, 3));
  std::vector<double> uploaded;
  const TensorTables<double> tables(
      axes, [&](const std::vector<double>& values) { return (uploaded = values).data(); });
  const Shape& shape = tables.shape();
  const TeamPlan plan =
      plan_team(TeamStyle::of(architecture_of("sm_90")), shape, sizeof(double), op, order);
  const std::vector<double> packed = tables.packed(shape, flow_of(op));
  using Sizes = RunTimeSizes<double, Dim, op>;

  const bool forward = flow_of(op) == Flow::forward;
  const int point_values = shape.directions(op) * shape.num_points();
  const Index in_size = forward ? shape.num_nodes() : point_values;
  const Index out_size = forward ? point_values : shape.num_nodes();
  const std::vector<double> in = tests::random_values(plan.items * in_size, 1);
  std::vector<double> out(plan.items * out_size, NAN);
  std::vector<double> scratch(plan.scratch_size(), NAN);
  const Chunk<double> chunk{{in.data(), 0, in_size, shape.num_points(), 1},
                            {out.data(), 0, out_size, shape.num_points(), 1},
                            plan.items,
                            Update::overwrite};
  const Sizes sizes(layout_of(plan), packed.data());
  const emulator::Team team{threads};
  emulator::run_grid({1, 1, threads}, [&] {
    ChunkTiles<Sizes, emulator::Team>(team, sizes, chunk, scratch.data()).run();
  });

  for (int item = 0; item < plan.items; ++item) {
    const auto first = in.begin() + item * in_size;
    const Reference expected =
        evaluate_reference(axes, op, std::vector<long double>(first, first + in_size));
    for (Index k = 0; k < out_size; ++k) {
      ASSERT_NEAR(out[item * out_size + k], expected.values[k], 1e-14 * expected.magnitude);
    }
  }
}

template <int Dim>
void expect_every_verb() {
  tests::use_gpu("gfx1100");
  for (const Order order : {Order::entries, Order::items}) {
    for (const int threads : {32, 160}) {
      expect_right_on_teams<Dim, Op::interp>(order, threads);
      expect_right_on_teams<Dim, Op::grad>(order, threads);
      expect_right_on_teams<Dim, Op::interp_transpose>(order, threads);
      expect_right_on_teams<Dim, Op::grad_transpose>(order, threads);
    }
  }
}

TEST(EmulatedTeams, In1D) { expect_every_verb<1>(); }
TEST(EmulatedTeams, In2D) { expect_every_verb<2>(); }
TEST(EmulatedTeams, In3D) { expect_every_verb<3>(); }

}  // namespace
}  // namespace sumfact::detail::emulated_teams_test
