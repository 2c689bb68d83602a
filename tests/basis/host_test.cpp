// What is particular to the SIMD kernels. The conformance tests check their results.
#include <regex>

#include <sumfact/detail/simd/kernels.hpp>
#include "support/paths.hpp"

namespace sumfact::tests::host_test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

template <class Scalar>
int pack_width() {
  const TensorBasis<Scalar, Host> basis(Host(), 3, lagrange({.nodes = 4, .points = 5}),
                                        {.path = Path::portable});
  const std::string kernel = basis.describe(Op::grad).kernel;
  std::smatch match;
  EXPECT_TRUE(std::regex_match(kernel, match, std::regex("simd .* in packs of (\\d+)"))) << kernel;
  return match.empty() ? 0 : std::stoi(match[1]);
}

TEST(Host, ADescriptionShowsTheWidthOfAPack) {
  EXPECT_THAT(pack_width<double>(), testing::AnyOf(2, 4, 8));
  EXPECT_EQ(pack_width<float>(), 2 * pack_width<double>());
}

TEST(Host, WorkersShareEverythingEvenly) {
  for (const detail::Index size : {0LL, 1LL, 6LL, 100LL, 1LL << 62}) {
    detail::Index next = 0;
    for (int index = 0; index < 7; ++index) {
      const detail::simd::Worker worker{index, 7, nullptr};
      EXPECT_EQ(worker.first(size), next);
      next = worker.end(size);
      EXPECT_THAT(next - worker.first(size), testing::AnyOf(size / 7, size / 7 + 1));
    }
    EXPECT_EQ(next, size);
  }
}

TEST(Host, EXTENDED(ADenseElementThatOutgrowsPacksTakesTeams)) {
  const std::size_t nodes = 600'000;
  const std::vector<double> ones(nodes, 1);
  const DenseBasis<double, Host> basis(Host(), 1, ones, ones, {1}, {.path = Path::portable});
  EXPECT_THAT(basis.describe(Op::interp).kernel, testing::StartsWith("team"));
  const Kokkos::View<double**, Host> u("u", 1, nodes);
  const Kokkos::View<double**, Host> uq("uq", 1, 1);
  Kokkos::deep_copy(u, 2);
  basis.interp(Host(), u, uq);
  Host().fence();
  EXPECT_EQ(uq(0, 0), 2 * nodes);
}

}  // namespace
}  // namespace sumfact::tests::host_test
