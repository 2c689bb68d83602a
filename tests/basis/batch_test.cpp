#include <sumfact/detail/kernels/batch.hpp>

#include <gtest/gtest.h>

namespace sumfact::detail::batch_test {
namespace {

TEST(Batch, IsCutIntoGridsThatBothVendorsCanLaunch) {
  constexpr Index chunk_size = 3;
  for (const auto& [groups, items] : {std::pair<Index, Index>{1, Index{1} << 33},
                                      std::pair<Index, Index>{200000, 100},
                                      {70000, 70000}}) {
    const double word = 0;
    double target = 0;
    Index covered = 0;
    const Batch<double> batch{{&word, 0, 0, 0, 1}, {&target, 0, 0, 0, 1}, groups, items, {}};
    for_each_launch(batch, chunk_size, 1, [&](const Batch<double>& part, int chunks) {
      ASSERT_EQ(chunks, divide_up(part.items, chunk_size));
      ASSERT_LT(part.groups, 1 << 16);
      ASSERT_LT(part.groups * chunks * 1024, Index{1} << 32);
      covered += part.groups * part.items;
    });
    EXPECT_EQ(covered, groups * items);
  }
}

}  // namespace
}  // namespace sumfact::detail::batch_test
