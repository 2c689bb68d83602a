// The checks of arrays for shared memory, against a list of all their bytes.
#include <set>

#include <sumfact/detail/array.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::overlap_test {
namespace {

using detail::Index;
using detail::UntypedArray;

std::multiset<const char*> bytes_of(const UntypedArray& array) {
  std::multiset<const char*> bytes;
  for (Index k = 0; k < detail::count_of(array.layout) * array.bytes; ++k) {
    const char* address = static_cast<const char*>(array.data) + k % array.bytes;
    Index rest = k / array.bytes;
    for (int r = 0; r < array.layout.rank; rest /= array.layout.extents[r++]) {
      address += rest % array.layout.extents[r] * array.layout.strides[r] * array.bytes;
    }
    bytes.insert(address);
  }
  return bytes;
}

TEST(Overlap, IsFoundExactlyForAnyStrides) {
  std::mt19937 engine(1);
  const auto roll = [&](int sides) { return static_cast<Index>(engine() % sides); };
  const std::vector<double> memory(400);
  const auto draw = [&] {
    UntypedArray array{nullptr, roll(2) == 0 ? 4 : 8, {1 + static_cast<int>(roll(3)), {}, {}}};
    array.data = reinterpret_cast<const char*>(memory.data()) + roll(30) * array.bytes;
    for (int r = 0; r < array.layout.rank; ++r) {
      array.layout.extents[r] = roll(20) == 0 ? 0 : 1 + roll(4);
      array.layout.strides[r] = roll(25);
    }
    return array;
  };
  int shared = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const UntypedArray a = draw();
    const UntypedArray b = draw();
    const auto own = bytes_of(a);
    const bool meet =
        std::ranges::any_of(bytes_of(b), [&](const char* byte) { return own.contains(byte); });
    ASSERT_EQ(detail::share_memory(a, b), meet) << trial;
    ASSERT_EQ(detail::has_coinciding_entries(a.layout),
              std::adjacent_find(own.begin(), own.end()) != own.end())
        << trial;
    shared += meet ? 1 : 0;
  }
  EXPECT_GT(shared, 200);
  EXPECT_LT(shared, 1800);
}

}  // namespace
}  // namespace sumfact::tests::overlap_test
