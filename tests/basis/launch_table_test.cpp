#include "basis/launch_table.hpp"

#include <gtest/gtest.h>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/path.hpp>

#include "support/checks.hpp"

namespace sumfact::hip::detail::launch_table_test {
namespace {

void expect_launchable(Request request) {
  for (const Mapping mapping :
       {Mapping::automatic, Mapping::lines, Mapping::slab, Mapping::flat, Mapping::mfma}) {
    if (unmet_requirement(mapping, request.architecture, request.shape, request.scalar_bytes) !=
        nullptr) {
      continue;
    }
    for (int kernel = 0; kernel < 8; ++kernel) {
      request.mapping = mapping;
      request.op = contractions[kernel % 4];
      request.order = kernel < 4 ? Order::entries : Order::items;
      const Spec spec = LaunchTable::choose(request);
      ASSERT_TRUE(spec.items >= 1 && spec.threads >= 1 && spec.threads <= 1024 &&
                  spec.threads % request.architecture.wave == 0 &&
                  spec.lds_size() * request.scalar_bytes <= request.architecture.block_lds)
          << name_of(request.shape) << " " << mapping << " " << request.op << ": " << spec.items
          << " items, " << spec.threads << " threads, " << spec.lds_size() << " scalars of LDS";
    }
  }
}

TEST(LaunchTable, EXTENDED(EveryShapeFitsEveryGpu)) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20000 && !HasFatalFailure(); ++trial) {
    Shape shape{.dim = 1 + trial % 3, .uniform = trial % 2 == 0};
    const int limit = shape.dim == 1 ? max_axis_size_1d : trial % 5 == 0 ? max_axis_size : 17;
    std::uniform_int_distribution size(1, limit);
    for (int d = 0; d < shape.dim; ++d) {
      shape.nodes[d] = d > 0 && shape.uniform ? shape.nodes[0] : size(random);
      shape.points[d] = d > 0 && shape.uniform ? shape.points[0] : size(random);
    }
    for (const char* name : {"gfx90a:xnack-", "gfx950", "gfx1100", "sm_90"}) {
      expect_launchable({architecture_of(name), shape, trial % 7 == 0 ? 4 : 8, {}, {}});
    }
  }
}

}  // namespace
}  // namespace sumfact::hip::detail::launch_table_test
