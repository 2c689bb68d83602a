// What only a real GPU and its compiler can show.
#include "runtime/vendor_names.hpp"
#include "support/paths.hpp"

#include <sumfact/detail/spaces.hpp>

namespace sumfact::tests::gpu_test {
namespace {

#define ASSERT_SUCCEEDS(call) ASSERT_EQ(SUMFACT_API(call), SUMFACT_API(Success))

using Graphs = OnEachPath;

TEST_P(Graphs, CaptureAppliesAndReplayThem) {
  const Exec exec = second_instance();
  auto* const stream = static_cast<SUMFACT_API(Stream_t)>(detail::stream_of(exec));
  for (const auto& [p, q] : {std::pair{9, 10}, std::pair{3, 7}}) {
    const auto basis = make(3, p, q);
    const auto u = filled<double**>(2, 10, basis.num_nodes());
    const auto uq = filled<double**>(0, 10, basis.num_points());
    const auto w = filled<double**>(0, 10, basis.num_points());
    if (GetParam() == Path::portable) {
      // The first launch from each source file has Kokkos copy its locks, which voids a capture.
      const auto spare = filled<double**>(0, 10, basis.num_points());
      basis.interp(exec, u, spare);
      basis.weights(exec, spare);
      exec.fence();
    }

    SUMFACT_API(Graph_t) graph = nullptr;
    SUMFACT_API(GraphExec_t) replay = nullptr;
    ASSERT_SUCCEEDS(StreamBeginCapture(stream, SUMFACT_API(StreamCaptureModeGlobal)));
    basis.interp(exec, u, uq, Update::add);
    basis.weights(exec, w);
    ASSERT_SUCCEEDS(StreamEndCapture(stream, &graph));
    EXPECT_THAT(words_of(uq), testing::Each(0)) << "capturing must run nothing";

    ASSERT_SUCCEEDS(GraphInstantiateWithFlags(&replay, graph, 0));
    for (int round = 0; round < 3; ++round) {
      ASSERT_SUCCEEDS(GraphLaunch(replay, stream));
    }
    exec.fence();
    EXPECT_THAT(words_of(uq), all_near(6));
    EXPECT_THAT(words_of(w), testing::Each(testing::Gt(0)));
    ASSERT_SUCCEEDS(GraphExecDestroy(replay));
    ASSERT_SUCCEEDS(GraphDestroy(graph));
  }
}

INSTANTIATE_ON_EACH_PATH(Graphs);

TEST(GraphsOnTheHipPath, CaptureTheFirstUseOfAVerbAtPoints) {
  const Exec exec = second_instance();
  auto* const stream = static_cast<SUMFACT_API(Stream_t)>(detail::stream_of(exec));
  // No other test has these nodes, so the kernel is not loaded yet.
  const TensorBasis<double> basis(
      exec, {lagrange({.nodes = 6, .points = 1}), lagrange({.nodes = 11, .points = 1})},
      {.path = Path::hip});
  const PaddedPoints<double> at(exec, filled<double***>(0.3, 5, 2, 4), filled<int*>(4, 5));
  const auto u = filled<double**>(2, 5, basis.num_nodes());
  const auto up = filled<double**>(0, 5, 4);

  SUMFACT_API(Graph_t) graph = nullptr;
  SUMFACT_API(GraphExec_t) replay = nullptr;
  ASSERT_SUCCEEDS(StreamBeginCapture(stream, SUMFACT_API(StreamCaptureModeGlobal)));
  basis.interp(exec, at, u, up);
  ASSERT_SUCCEEDS(StreamEndCapture(stream, &graph));
  EXPECT_THAT(words_of(up), testing::Each(0)) << "capturing must run nothing";
  ASSERT_SUCCEEDS(GraphInstantiateWithFlags(&replay, graph, 0));
  ASSERT_SUCCEEDS(GraphLaunch(replay, stream));
  exec.fence();
  EXPECT_THAT(words_of(up), all_near(2));
  ASSERT_SUCCEEDS(GraphExecDestroy(replay));
  ASSERT_SUCCEEDS(GraphDestroy(graph));
}

TEST(RunTimeCompiler, FailsWithItsLog) {
  namespace runtime = hip::detail::runtime;
  EXPECT_THROWS_WITH(runtime::compile({"#error planted", {}, {}, runtime::architecture(0)}),
                     Unavailable, "planted");
}

}  // namespace
}  // namespace sumfact::tests::gpu_test
