// What Kokkos Tools see of an apply.
#include <cstdint>
#include <string_view>

#include <sumfact/detail/message.hpp>

#include "support/paths.hpp"

namespace sumfact::tests::tools_test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct Events {
  std::vector<std::string> kernels;
  std::vector<std::uint32_t> instances;
  int ended = 0;
  std::vector<std::string> fences;
  std::vector<std::string> allocations;
};

Events recorded;

void on_kernel(const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
  recorded.kernels.emplace_back(label);
  recorded.instances.push_back(instance);
}

void on_fence(const char* label, std::uint32_t /*instance*/, std::uint64_t* /*id*/) {
  // Kokkos fences around a tool's callbacks, for the tool's sake.
  if (std::string_view(label).find("Profile Tool Fence") == std::string_view::npos) {
    recorded.fences.emplace_back(label);
  }
}

void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                   std::uint64_t bytes) {
  if (bytes > 0) {  // Kokkos 5.0 asks for 0 bytes of scratch at each team launch on a GPU.
    recorded.allocations.emplace_back(label);
  }
}

template <class Action>
Events record(const Action& action) {
  recorded = {};
  tools::set_begin_parallel_for_callback(on_kernel);
  tools::set_end_parallel_for_callback([](std::uint64_t) { ++recorded.ended; });
  tools::set_begin_fence_callback(on_fence);
  tools::set_allocate_data_callback(on_allocation);
  action();
  tools::set_callbacks({});
  return recorded;
}

class Tools : public OnEachPath {
 protected:
  /// All five verbs, after a first round in which Kokkos may grow its scratch.
  Events record_verbs(const Exec& exec, int p, int q) const {
    const auto basis = make(3, p, q);
    const View<double**> u("u", 3, basis.num_nodes());
    const View<double**> uq("uq", 3, basis.num_points());
    const View<double***> du("du", 3, 3, basis.num_points());
    Kokkos::fence();
    const auto verbs = [&] {
      basis.interp(exec, u, uq);
      basis.grad(exec, u, du);
      basis.interp_transpose(exec, uq, u);
      basis.grad_transpose(exec, du, u, Update::add);
      basis.weights(exec, uq);
    };
    verbs();
    Events events = record(verbs);
    exec.fence();
    return events;
  }
};

TEST_P(Tools, SeeOneLabelledKernelOnTheInstanceAndNoAllocation) {
  const Exec second = second_instance();
  const std::string prefix = detail::text("sumfact::", GetParam(), "::");
  for (const auto& [p, q] : {std::pair{4, 5}, std::pair{13, 13}}) {
    const Events events = record_verbs(second, p, q);
    EXPECT_THAT(events.kernels, testing::ElementsAre(
                                    prefix + "interp", prefix + "grad", prefix + "interp_transpose",
                                    prefix + "grad_transpose", prefix + "weights"));
    EXPECT_EQ(events.ended, 5);
    EXPECT_THAT(events.instances, testing::Each(tools::device_id(second)));
    EXPECT_THAT(events.allocations, testing::IsEmpty());
  }
}

TEST_P(Tools, SeeNoAllocationForTenTimesTheElements) {
  const auto basis = make(3, 4, 5);
  const View<double**> u("u", 1000, basis.num_nodes());
  const View<double***> du("du", 1000, 3, basis.num_points());
  const std::pair tenth{0, 100};
  basis.grad(exec_, Kokkos::subview(u, tenth, Kokkos::ALL()),
             Kokkos::subview(du, tenth, Kokkos::ALL(), Kokkos::ALL()));
  EXPECT_THAT(record([&] { basis.grad(exec_, u, du); }).allocations, testing::IsEmpty());
  exec_.fence();
}

TEST_P(Tools, SeeNoFence) {
  if (KOKKOS_VERSION < 30500) {
    GTEST_SKIP() << "Kokkos 3.4 reports no fences";
  }
  ASSERT_THAT(record([&] { exec_.fence(); }).fences, testing::SizeIs(1)) << "the control";
  EXPECT_THAT(record_verbs(second_instance(), 4, 5).fences, testing::IsEmpty());
  EXPECT_THAT(record_verbs(second_instance(), 13, 13).fences, testing::IsEmpty());
}

TEST_P(Tools, SeeVerbsAtPointsAndOfDenseBasesLikewise) {
  const Exec second = second_instance();
  const auto tensor = make(1, 2, 2);
  const DenseBasis<double> dense(exec_, 1, {1, 2}, {3, 4}, {2}, {.path = GetParam()});
  const PaddedPoints<double> at(exec_, View<double***>("x", 3, 1, 1), filled<int*>(1, 3));
  const View<double**> u("u", 3, 2);
  const View<double**> up("up", 3, 1);
  Kokkos::fence();
  const auto verbs = [&] {
    tensor.interp(second, at, u, up);
    tensor.interp_transpose(second, at, up, u);
    dense.interp(second, u, up);
  };
  verbs();
  const Events events = record(verbs);
  second.fence();
  const std::string prefix = detail::text("sumfact::", GetParam(), "::interp");
  EXPECT_THAT(events.kernels,
              testing::ElementsAre(prefix + "_at_points", prefix + "_transpose_at_points", prefix));
  EXPECT_THAT(events.instances, testing::Each(tools::device_id(second)));
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.fences, testing::IsEmpty());
}

TEST_P(Tools, SeeConstructionUnderTheLibrarysName) {
  const Events events = record([&] { make(3, 4, 5); });
  EXPECT_THAT(events.allocations, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(events.allocations, testing::Each(testing::StartsWith("sumfact::")));
}

INSTANTIATE_ON_EACH_PATH(Tools);

}  // namespace
}  // namespace sumfact::tests::tools_test
