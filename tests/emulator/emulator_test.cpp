// The emulator catches what it is there to catch.
#include "emulator/emulator.hpp"

#include <cmath>

#include "support/checks.hpp"
#include "support/gpus.hpp"

#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::emulator::emulator_test {
namespace {

using hip::detail::Lds;

class Emulator : public testing::Test {
  void SetUp() override { tests::use_gpu("gfx942"); }
};

/// How many of 64 threads get their mirror image's number through shared memory.
int exchange(bool with_barrier) {
  int right = 0;
  run_grid({1, 1, 64}, [&] {
    __shared__ const Lds<double, 64> words;
    words[threadIdx.x] = threadIdx.x;
    if (with_barrier) {
      __syncthreads();
    }
    right += words[63 - threadIdx.x] == 63 - threadIdx.x ? 1 : 0;
  });
  return right;
}

TEST_F(Emulator, CatchesAMissingBarrier) {
  EXPECT_EQ(exchange(true), 64);
  EXPECT_EQ(exchange(false), 32);
}

TEST_F(Emulator, ShufflesThreadsAndStartsSharedMemoryAsNan) {
  std::vector<unsigned> order;
  run_grid({2, 1, 64}, [&] {
    __shared__ const Lds<float, 64> words;
    order.push_back(std::isnan(words[threadIdx.x]) ? threadIdx.x : 999);
    words[threadIdx.x] = 0;
  });
  EXPECT_THAT(order, testing::Each(testing::Lt(64)));
  EXPECT_FALSE(std::is_sorted(order.begin(), order.begin() + 64));
}

TEST_F(Emulator, FailsOnADivergentBarrier) {
  const auto skips = [] {
    if (threadIdx.x != 5) {
      __syncthreads();
    }
  };
  const auto splits = [] {
    if (threadIdx.x < 5) {
      __syncthreads();
      return;
    }
    __syncthreads();
  };
  EXPECT_THROWS_WITH(run_grid({1, 1, 64}, skips), Fault, "divergent barrier");
  EXPECT_THROWS_WITH(run_grid({1, 1, 64}, splits), Fault, "divergent barrier");
}

TEST_F(Emulator, HasTheLimitsOfAmdsGpus) {
  const auto nothing = [] {};
  const auto too_large = [] { [[maybe_unused]] __shared__ const Lds<double, 8193> words; };
  EXPECT_THROWS_WITH(run_grid({1, 1, 64}, too_large), Fault, "65544 bytes");
  EXPECT_THROWS_WITH(run_grid({1, 1, 1088}, nothing), Fault, "up to 1024");
  EXPECT_THROWS_WITH(run_grid({1, 1, 32}, nothing), Fault, "whole waves");
  EXPECT_THROWS_WITH(run_grid({1 << 22, 1, 1024}, nothing), Fault, "cannot launch");
}

TEST_F(Emulator, MultipliesMatricesInAmdsLaneLayout) {
  const auto a = [](unsigned i, unsigned k) { return i + 100.0 * k; };
  const auto b = [](unsigned k, unsigned j) { return 1.0 + k * j; };
  double d[64][4] = {};
  const auto multiply = [&] {
    const unsigned lane = threadIdx.x;
    hip::detail::mfma_16x16x4(a(lane % 16, lane / 16), b(lane / 16, lane % 16), d[lane]);
  };
  run_grid({1, 1, 64}, multiply);
  for (unsigned entry = 0; entry < 256; ++entry) {
    const unsigned lane = entry / 4;
    double expected = 0;
    for (unsigned k = 0; k < 4; ++k) {
      expected += a(4 * (entry % 4) + lane / 16, k) * b(k, lane % 16);
    }
    EXPECT_EQ(d[lane][entry % 4], expected);
  }
  tests::use_gpu("gfx1100");
  EXPECT_THROWS_WITH(run_grid({1, 1, 64}, multiply), Fault, "matrix cores");
}

}  // namespace
}  // namespace sumfact::emulator::emulator_test
