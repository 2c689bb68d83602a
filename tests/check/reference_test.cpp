// The reference for tensor bases goes axis by axis. Here it meets the matrix that it stands for.
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/path.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::reference_test {
namespace {

TEST(Reference, IsTheKroneckerProductOfItsAxes) {
  const std::vector<Basis1D> axes{random_basis(2, 3, 1), random_basis(4, 2, 2),
                                  random_basis(3, 5, 3)};
  constexpr int nodes = 24;
  constexpr int points = 30;
  detail::DenseData matrices{3, {}, {}, std::vector<double>(points)};
  for (int k = 0; k < 4 * points * nodes; ++k) {
    const int direction = k / (points * nodes) - 1;
    double entry = 1;
    for (int d = 0, q = k / nodes % points, i = k % nodes; d < 3; ++d) {
      const int point = std::exchange(q, q / axes[d].num_points()) % axes[d].num_points();
      const int node = std::exchange(i, i / axes[d].num_nodes()) % axes[d].num_nodes();
      entry *= d == direction ? axes[d].grad(point, node) : axes[d].interp(point, node);
    }
    (direction < 0 ? matrices.interp : matrices.grad).push_back(entry);
  }
  const std::vector<double> random = random_values(3 * points, 9);
  const std::vector<long double> input(random.begin(), random.end());
  for (const Op op : detail::contractions) {
    const detail::Reference by_axes = detail::evaluate_reference(axes, op, input);
    const detail::Reference dense = detail::evaluate_reference(matrices, op, input);
    EXPECT_THAT(by_axes.values, testing::Pointwise(testing::DoubleNear(1e-14), dense.values)) << op;
    EXPECT_NEAR(by_axes.magnitude, dense.magnitude, 1e-14) << op;
  }
}

}  // namespace
}  // namespace sumfact::tests::reference_test
