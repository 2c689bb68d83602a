#include <cmath>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/registry.hpp>

#include "support/checks.hpp"

namespace sumfact::tests::basis_1d_test {
namespace {

using detail::name_of;
using detail::shape_of;
using testing::ElementsAre;

TEST(Basis1D, StaysWholeAfterAMove) {
  std::vector from(1, lagrange({.nodes = 3, .points = 4}));
  std::vector to(1, lagrange({.nodes = 2, .points = 2}));
  std::move(from.begin(), from.end(), to.begin());
  EXPECT_EQ(to[0].num_nodes(), 3);
  EXPECT_EQ(from[0].num_nodes(), 3);
}

TEST(Lagrange, ReproducesPolynomialsOnAnyNodes) {
  const std::vector<double> nodes{0.3, -1, 0.9, -0.2, 0.5};
  const Basis1D basis = lagrange_on(nodes, {{-0.7, 0.5, 0.5 + 1e-15, 1.2}, {1, 1, 1, 1}});
  EXPECT_EQ(basis.nodes(), nodes);
  for (int q = 0; q < basis.num_points(); ++q) {
    double value = 0;
    double slope = 0;
    for (int i = 0; i < basis.num_nodes(); ++i) {
      value += basis.interp(q, i) * std::pow(nodes[i], 4);
      slope += basis.grad(q, i) * std::pow(nodes[i], 4);
    }
    EXPECT_NEAR(value, std::pow(basis.points()[q], 4), 1e-14);
    EXPECT_NEAR(slope, 4 * std::pow(basis.points()[q], 3), 1e-13);
  }
}

TEST(Lagrange, FollowsItsRules) {
  const Basis1D usual = lagrange({.nodes = 4, .points = 5});
  EXPECT_EQ(usual.nodes(), lobatto(4).points);
  EXPECT_EQ(usual.weights(), gauss(5).weights);
  const Basis1D swapped =
      lagrange({.nodes = 4, .points = 4, .node_rule = Rule::gauss, .point_rule = Rule::lobatto});
  EXPECT_EQ(swapped.nodes(), gauss(4).points);
  EXPECT_EQ(swapped.points(), lobatto(4).points);
}

TEST(Lagrange, ASingleNodeIsAConstantAtZero) {
  const Basis1D constant = lagrange({.nodes = 1, .points = 3});
  EXPECT_THAT(constant.nodes(), ElementsAre(0));
  EXPECT_EQ(constant.interp(2, 0), 1);
  EXPECT_EQ(constant.grad(2, 0), 0);
}

TEST(Basis1D, KeepsUsersTablesRowMajor) {
  const Basis1D basis = Basis1D::from_tables({1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}, gauss(2));
  EXPECT_EQ(basis.num_nodes(), 3);
  EXPECT_EQ(basis.interp(1, 0), 4);
  EXPECT_EQ(basis.grad(0, 2), 9);
  EXPECT_TRUE(basis.nodes().empty());
}

TEST(Basis1D, BadInputIsNamed) {
  EXPECT_REFUSED(lagrange({.nodes = 0, .points = 2}), "expected 1 to 256 nodes, got 0");
  EXPECT_REFUSED(lagrange({.nodes = 2, .points = 257}), "points, got 257");
  EXPECT_REFUSED(lagrange({.nodes = 2, .points = 1, .point_rule = Rule::lobatto}), "at least 2");
  EXPECT_REFUSED(lagrange_on({0, 1, 0}, gauss(2)), "distinct nodes");
  EXPECT_REFUSED(lagrange_on({0, NAN}, gauss(2)), "finite numbers in nodes");
  EXPECT_REFUSED(lagrange_on({0, 1e-200, 2e-200}, gauss(2)), "too close");
  EXPECT_REFUSED(lagrange_on({0, 1}, {{0, 1}, {2}}), "expected 2 weights");
  EXPECT_REFUSED(Basis1D::from_tables({1, 2, 3}, {1, 2, 3}, gauss(2)), "2 rows");
  EXPECT_REFUSED(Basis1D::from_tables({1, 2}, {1}, gauss(2)), "grad to have 2 entries");
  EXPECT_REFUSED(Basis1D::from_tables({}, {}, gauss(2)), "columns");
  EXPECT_REFUSED(Basis1D::from_tables({1}, {INFINITY}, gauss(1)), "in grad");
  EXPECT_REFUSED(collocated_basis(2).interp(2, 0), "below (2, 2), got (2, 0)");
}

TEST(Shape, IsReadFromTheTables) {
  const Basis1D usual = lagrange({.nodes = 3, .points = 3});
  const Basis1D identity = Basis1D::from_tables({1, 0, 0, 1}, {1, 2, 3, 4}, gauss(2));
  const Basis1D almost = Basis1D::from_tables({1, 1e-12, 0, 1}, {1, 2, 3, 4}, gauss(2));
  EXPECT_EQ(name_of(shape_of({usual, usual})), "2d-p3q3-symmetric");
  EXPECT_EQ(name_of(shape_of({collocated_basis(32)})), "1d-p32q32-collocated-symmetric");
  EXPECT_EQ(name_of(shape_of({identity})), "1d-p2q2-collocated");
  EXPECT_EQ(name_of(shape_of({almost})), "1d-p2q2");
  EXPECT_EQ(name_of(shape_of({usual, collocated_basis(3)})), "p3q3-p3q3-symmetric");
}

TEST(Shape, IsServedByTheRegistryEntryThatAssumesMost) {
  detail::Registry<const char*, int> registry;
  registry.add<const char*>(shape_of({collocated_basis(3)}), "collocated");
  registry.add<const char*>(shape_of({random_basis(3, 3)}), "general");
  registry.add<int>(shape_of({collocated_basis(4)}), 0);
  const auto find = [&](const Basis1D& line) {
    const auto* const entry = registry.best_for<const char*>(shape_of({line}));
    return entry == nullptr ? nullptr : entry->kernels;
  };
  EXPECT_STREQ(find(collocated_basis(3)), "collocated");
  EXPECT_STREQ(find(lagrange({.nodes = 3, .points = 3})), "general");
  EXPECT_EQ(find(collocated_basis(4)), nullptr);
}

TEST(CollocatedDerivative, TurnsValuesIntoDerivatives) {
  for (const Basis1D& basis : {lagrange({.nodes = 1, .points = 1}), collocated_basis(9),
                               lagrange({.nodes = 2, .points = 8}), random_basis(4, 6),
                               lagrange({.nodes = 31, .points = 32})}) {
    const int q = basis.num_points();
    const std::vector<double> d = detail::collocated_derivative(basis);
    ASSERT_EQ(std::ssize(d), q * q);
    for (int entry = 0; entry < q * basis.num_nodes(); ++entry) {
      double product = 0;
      for (int k = 0; k < q; ++k) {
        product += d[entry % q * q + k] * basis.interp(k, entry / q);
      }
      EXPECT_NEAR(product, basis.grad(entry % q, entry / q), 1e-15 * q * q);
    }
  }
}

TEST(CollocatedDerivative, IsEmptyWhereNoneExists) {
  EXPECT_TRUE(detail::collocated_derivative(lagrange({.nodes = 4, .points = 2})).empty());
  const Basis1D singular = Basis1D::from_tables({1, 1, 1, 1}, {1, 2, 3, 4}, gauss(2));
  EXPECT_TRUE(detail::collocated_derivative(singular).empty());
}

TEST(Reference, AgreesWithAProductDoneByHand) {
  const std::vector<Basis1D> axes{Basis1D::from_tables({1, 2}, {3, 4}, {{0}, {2}}),
                                  Basis1D::from_tables({5, 6}, {7, 8}, {{0, 1}, {3, 4}})};
  const auto apply = [&](Op op, const std::vector<long double>& in) {
    return detail::evaluate_reference(axes, op, in).values;
  };
  EXPECT_THAT(apply(Op::interp, {1, 10}), ElementsAre(105, 126));
  EXPECT_THAT(apply(Op::grad, {1, 10}), ElementsAre(215, 258, 147, 168));
  EXPECT_THAT(apply(Op::interp_transpose, {1, 10}), ElementsAre(65, 130));
  EXPECT_THAT(apply(Op::grad_transpose, {1, 0, 0, 10}), ElementsAre(95, 180));
  EXPECT_THAT(apply(Op::weights, {}), ElementsAre(6, 8));
}

}  // namespace
}  // namespace sumfact::tests::basis_1d_test
