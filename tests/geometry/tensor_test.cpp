// The algebra of Tensor, against results that were worked out on paper.
#include <gtest/gtest.h>

#include <sumfact/tensor.hpp>

namespace sumfact::tests::tensor_test {
namespace {

using Vector = Tensor<double, 3>;
using Matrix = Tensor<double, 3, 3>;

constexpr Vector a{1, 2, 3};
constexpr Vector b{4, -5, 6};
constexpr Matrix m{{{2, 0, 1}, {1, 3, 0}, {0, 1, 1}}};

template <class T, int... N>
bool equal(const Tensor<T, N...>& x, const Tensor<T, N...>& y) {
  return norm(x - y) <= 1e-15;
}

TEST(Tensors, AddAndScale) {
  EXPECT_TRUE(equal(a + b, {5, -3, 9}));
  EXPECT_TRUE(equal(a - b, {-3, 7, -3}));
  EXPECT_TRUE(equal(-a, {-1, -2, -3}));
  EXPECT_TRUE(equal(2.0 * m, m * 2));
  EXPECT_TRUE(equal(a / 2.0, {0.5, 1, 1.5}));
  Matrix sum;
  (sum += m) -= 3 * m;
  EXPECT_TRUE(equal(sum, -2 * m));
  static_assert(std::is_same_v<decltype(2.0 * Tensor<float, 2, 3>{} / 2.0), Tensor<float, 2, 3>>);
  static_assert(std::is_same_v<decltype(Tensor<float, 3>{} + a), Vector>);
}

TEST(Tensors, Multiply) {
  constexpr Tensor<double, 2, 3> wide{{{1, 0, 2}, {0, 1, -1}}};
  EXPECT_TRUE(equal(m * a, {5, 7, 5}));
  EXPECT_TRUE(equal(wide * m, {{{2, 2, 3}, {1, 2, -1}}}));
  EXPECT_TRUE(equal(transpose(wide), {{{1, 0}, {0, 1}, {2, -1}}}));
  EXPECT_TRUE(equal(outer(Tensor<double, 2>{1, -2}, a), {{{1, 2, 3}, {-2, -4, -6}}}));
  EXPECT_TRUE(equal(cross(a, b), {27, 6, -13}));
  EXPECT_TRUE(equal(sym(m), {{{2, 0.5, 0.5}, {0.5, 3, 0.5}, {0.5, 0.5, 1}}}));
  EXPECT_EQ(dot(a, b), 12);
  EXPECT_EQ(dot(m, m), 17);
  EXPECT_EQ(norm(Tensor<double, 2>{3, 4}), 5);
  EXPECT_EQ(trace(m), 6);
}

TEST(Tensors, HaveDeterminantsAndInverses) {
  constexpr Tensor<double, 2, 2> two{{{1, 2}, {3, 4}}};
  constexpr Tensor<double, 1, 1> one{{{4}}};
  static_assert(det(m) == 7 && det(two) == -2 && det(one) == 4);
  EXPECT_TRUE(equal(inverse(m) * m, identity<double, 3>()));
  EXPECT_TRUE(equal(inverse(two), {{{-2, 1}, {1.5, -0.5}}}));
  EXPECT_TRUE(equal(inverse(one), {{{0.25}}}));
}

TEST(Tensors, AreCopiedFromArraysAndBack) {
  double grad[2][3] = {{1, 2, 3}, {4, -5, 6}};
  EXPECT_TRUE(equal(as_tensor(grad)[1], b));
  assign(grad, -as_tensor(grad));
  assign(grad[0], b);
  EXPECT_TRUE(equal(as_tensor(grad), {{{4, -5, 6}, {-4, 5, -6}}}));
}

}  // namespace
}  // namespace sumfact::tests::tensor_test
