// What is particular to the SIMD kernels. The conformance tests check their results.
#include <regex>

#include "simd/kernels.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/subject.hpp"

namespace sumfact::tests {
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

void expect_the_reference(const Subject& subject, const std::vector<Basis1D>& axes, Op op) {
  constexpr int elements = 19;  // Several packs.
  Storage in(subject.input_of(op, elements, 1), layout_right);
  const std::vector<double> base = random_values(in.item_size(), 5);
  in.fill([&](int item, int value) { return (item + 1) * base[value]; });
  const Storage out = subject.apply(op, in);
  const auto expected =
      detail::evaluate_reference(axes, op, std::vector<long double>(base.begin(), base.end()));
  for (int item = 0; item < elements; ++item) {
    for (int value = 0; value < out.item_size(); ++value) {
      ASSERT_NEAR(out(item, value) / (item + 1), expected.values[value], 1e-14 * expected.magnitude)
          << op << " of " << detail::name_of(detail::shape_of(axes));
    }
  }
}

TEST(Host, TilesAreReusedRightlyForAxesOfEveryKindInEveryOrder) {
  // They grow, shrink, stay, need no product, allow the collocated table, and are not listed.
  const std::vector<Basis1D> kinds{random_basis(2, 5),
                                   random_basis(4, 2),
                                   random_basis(2, 2),
                                   collocated_basis(3),
                                   lagrange({.nodes = 5, .points = 6}),
                                   random_basis(3, 6)};
  const Route route{"host", Host::name(), {.path = Path::portable}, ""};
  const std::size_t count = kinds.size();
  for (std::size_t k = 0; k < count * count * count; ++k) {
    const std::vector axes{kinds[k % count], kinds[k / count % count], kinds[k / count / count]};
    const auto subject = Subject::make(route, axes);
    for (const Op op : detail::contractions) {
      expect_the_reference(*subject, axes, op);
    }
  }
}

TEST(Host, ADenseElementThatOutgrowsPacksTakesTeams) {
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
}  // namespace sumfact::tests
