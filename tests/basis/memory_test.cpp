// What the library takes of the host's memory, at its peak, follows what it is given.
#include <fstream>

#include "support/paths.hpp"

namespace sumfact::tests::memory_test {
namespace {

/// A line of /proc/self/status, in bytes.
double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) {
  }
  double kilobytes = NAN;
  status >> kilobytes;
  return 1024 * kilobytes;
}

class PeakMemory : public testing::Test {
 protected:
  using Host = Kokkos::DefaultHostExecutionSpace;

  void SetUp() override {
    if (!reset_peak()) {
      GTEST_SKIP() << "this system cannot reset the peak of a process's memory";
    }
  }

  template <class Action>
  static double taken_by(const Action& action) {
    reset_peak();
    const double before = status_bytes("VmRSS:");
    action();
    return status_bytes("VmHWM:") - before;
  }

 private:
  static bool reset_peak() { return (std::ofstream("/proc/self/clear_refs") << 5).flush().good(); }
};

TEST_F(PeakMemory, OfARestrictionFollowsItsIndices) {
  const Kokkos::View<int**, Host> indices("indices", 1, 8);  // All name one unknown.
  for (const Scatter scatter : {Scatter::atomic, Scatter::repeatable}) {
    EXPECT_LT(taken_by([&] { Restriction<Host>(Host(), indices, 200'000'000, scatter); }), 4e6);
  }
}

TEST_F(PeakMemory, EXTENDED(OfADenseBasisIsTwiceItsTables)) {
  constexpr std::size_t side = 2048;
  const std::vector<double> table(side * side, 1);
  const std::vector<double> weights(side, 1);
  const double taken = taken_by([&] {
    DenseBasis<double, Host>(Host(), 1, table, table, weights, {.path = Path::portable});
  });
  const double tables = 2.0 * sizeof(double) * side * side;
  EXPECT_LT(taken, 2.5 * tables);  // The margin is for a sanitizer's shadow memory.
}

}  // namespace
}  // namespace sumfact::tests::memory_test
