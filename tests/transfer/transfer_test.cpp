#include <cmath>
#include <numeric>

#include "support/random_operators.hpp"

namespace sumfact::tests::transfer_test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// A row of unit squares along x, with a continuous space of `p` Lobatto nodes on each axis.
struct Strip {
  Strip(int elements, int p, Scatter scatter)
      : indices("indices", elements, p * p),
        values(2 * p * (elements * (p - 1) + 1)),
        all(connect(p, scatter)) {}

  /// Its two components are quadratic, and so lie in every space here.
  Restriction<> connect(int p, Scatter scatter) {
    const std::vector<double> nodes = lobatto(p).points;
    for (int k = 0; k < std::ssize(indices); ++k) {
      const int e = k / (p * p);
      const int i = k % p;
      const int j = k / p % p;
      const int unknown = indices.data()[k] = (e * (p - 1) + i) * p + j;
      const double x = (2 * e + nodes[i]) / indices.extent_int(0);
      values[2 * unknown] = x * x - nodes[j];
      values[2 * unknown + 1] = x * nodes[j] * nodes[j];
    }
    return {Exec(), indices, std::ssize(values) / 2, scatter};
  }

  HostMatrix<int> indices;
  std::vector<double> values;
  Restriction<> all;
};

View<double**> in_pairs(const View<double*>& words) {
  return View<double**>(words.data(), words.size() / 2, 2);
}

class Transfers : public OnEachPath {
 protected:
  DenseBasis<double> dense(int p, int q) const {
    return dense_basis_of<double>({2, lagrange({.nodes = p, .points = q})}, {.path = GetParam()});
  }

  void expect_exact(const BasisVerbs<double, Exec>& from, const BasisVerbs<double, Exec>& to,
                    int elements, Scatter scatter) const {
    const Strip coarse(elements, 3, scatter);
    const Strip fine(elements, 4, scatter);
    const auto x = view_of(coarse.values);
    const auto y = filled<double*>(NAN, fine.values.size());
    Transfer<double>(exec_, from, coarse.all, to, fine.all).apply(exec_, in_pairs(x), in_pairs(y));
    EXPECT_THAT(words_of(y), Pointwise(DoubleNear(1e-13), fine.values));
  }
};

TEST_P(Transfers, InterpolateCoarseFunctionsExactly) {
  // On a host, the larger mesh takes several chunks.
  expect_exact(make(2, 3, 3), make(2, 4, 5), GetParam() == Path::hip ? 3 : 6000,
               Scatter::repeatable);
  expect_exact(dense(3, 4), dense(4, 4), 3, Scatter::atomic);
}

TEST_P(Transfers, HaveAnExactAdjointWithMasksAndSigns) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Dice dice(seed, 9);
    const Restriction<> coarse = dice.restriction(9, 2);
    const Restriction<> fine = dice.restriction(16, 2);
    const Transfer<double> up(exec_, make(2, 3, 3), coarse, make(2, 4, 5), fine);
    const auto x = dice.reals<double>(2 * coarse.num_unknowns());
    const auto r = dice.reals<double>(2 * fine.num_unknowns());
    const auto y = filled<double*>(NAN, r.size());
    const auto s = filled<double*>(1, x.size());
    up.apply(exec_, in_pairs(x), in_pairs(y));
    up.apply_transpose(exec_, in_pairs(r), in_pairs(s), Update::add);
    const auto dot = [](const View<double*>& a, const std::vector<double>& b) {
      return std::inner_product(b.begin(), b.end(), words_of(a).begin(), 0.0);
    };
    EXPECT_NEAR(dot(y, words_of(r)), dot(x, words_of(s)) - dot(x, std::vector<double>(x.size(), 1)),
                1e-12);

    const std::vector<double> result = words_of(y);
    fine.fill_constrained(exec_, in_pairs(y), 0.0);
    EXPECT_EQ(words_of(y), result);
  }
}

TEST_P(Transfers, UseDerivativesWhereThePointsAreTooFewForValues) {
  const auto line = [&](int p) {
    return dense_basis_of<double>({lagrange({.nodes = p, .points = 2})}, {.path = Path::portable});
  };
  const auto one_element = [&](const std::vector<int>& indices) {
    return Restriction<>(exec_, HostMatrix<const int>(indices.data(), 1, indices.size()), 3);
  };
  const View<double*> y("y", 3);
  Transfer<double>(exec_, line(2), one_element({0, 1}), line(3), one_element({0, 1, 2}))
      .apply(exec_, view_of<double>({1, 5, NAN}), y);
  EXPECT_THAT(words_of(y), Pointwise(DoubleNear(1e-14), {1, 3, 5}));
  EXPECT_REFUSED(
      Transfer<double>(exec_, line(3), one_element({0, 1, 2}), line(2), one_element({0, 1})),
      "span the coarse one");
  EXPECT_REFUSED(
      Transfer<double>(exec_, line(2), one_element({0, 1}), line(5), one_element({0, 1, 2, 0, 1})),
      "tell the fine functions apart, got 2 for 5");
}

TEST_P(Transfers, RefuseWhatTheyCannotDo) {
  const Restriction<> nine = Strip(2, 3, Scatter::atomic).all;
  const Restriction<> sixteen = Strip(2, 4, Scatter::atomic).all;
  const auto coarse = make(2, 3, 3);
  const auto fine = make(2, 4, 5);
  const auto from = [&](const BasisVerbs<double, Exec>& basis) {
    return Transfer<double>(exec_, basis, nine, fine, sixteen);
  };
  const auto of_line = [&](const Basis1D& line) {
    return TensorBasis<double>(exec_, 2, line, {.path = GetParam()});
  };
  EXPECT_REFUSED(from(fine), "the coarse space: expected the restriction to have the 16 nodes");
  EXPECT_REFUSED(from(dense(3, 4)), "one of each");
  EXPECT_REFUSED(from(of_line(without_nodes(coarse.axis(0)))),
                 "axis 0 of the coarse one comes from tables");
  EXPECT_REFUSED(from(of_line(lagrange_on({0, 0.5, 1}, {{0, 0.5, 1}, {0.25, 0.5, 0.25}}))),
                 "lies on [0, 1] and the fine one on [-1, 1]");
  EXPECT_REFUSED(Transfer<double>(exec_, coarse, Strip(3, 3, Scatter::atomic).all, fine, sixteen),
                 "got 3 coarse and 2 fine");
  EXPECT_REFUSED(Transfer<double>(exec_, dense(4, 4), sixteen, dense(3, 4), nine),
                 "span the coarse one");

  const auto y = filled<double**>(9, sixteen.num_unknowns(), 2);
  EXPECT_REFUSED(from(coarse).apply(exec_, View<double*>("x", nine.num_unknowns()), y),
                 "fine to have extents");
  EXPECT_REFUSED(from(coarse).apply(exec_, View<double**>(y.data(), nine.num_unknowns(), 2), y),
                 "lie apart");
  EXPECT_THAT(words_of(y), testing::Each(9));
}

INSTANTIATE_WITH_HIP_EXTENDED(Transfers);

}  // namespace
}  // namespace sumfact::tests::transfer_test
