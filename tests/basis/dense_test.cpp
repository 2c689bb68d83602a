// Dense bases of real elements against polynomials.
#include <cmath>
#include <functional>

#include "support/paths.hpp"
#include "support/subject.hpp"

namespace sumfact::tests::dense_test {
namespace {

using Point = std::array<double, 3>;

struct Element {
  detail::DenseData tables;
  std::vector<Point> nodes;
  std::vector<Point> points;
};

/// The Lagrange function of the node `steps / degree` on the unit simplex, and then its gradient.
/// It is a product of linear factors in the barycentric coordinates.
std::array<double, 4> simplex_function(int dim, int degree, std::array<int, 3> steps, Point x) {
  std::array<double, 4> f{1};
  for (int b = 0; b <= dim; ++b) {
    const double lambda = b < dim ? x[b] : 1 - x[0] - x[1] - x[2];
    const int count = b < dim ? steps[b] : degree - steps[0] - steps[1] - steps[2];
    for (int j = 0; j < count; ++j) {
      const double factor = (degree * lambda - j) / (j + 1);
      for (int d = 0; d < dim; ++d) {
        const int slope = b == dim ? -degree : b == d ? degree : 0;
        f[1 + d] = f[1 + d] * factor + f[0] * slope / (j + 1);
      }
      f[0] *= factor;
    }
  }
  return f;
}

Element simplex(int dim, int degree, const std::vector<Point>& points,
                std::vector<double> weights) {
  Element element{{dim, {}, {}, std::move(weights)}, {}, points};
  std::vector<std::array<int, 3>> nodes;
  for (int n = 0; n < std::pow(degree + 1, dim); ++n) {
    const std::array steps{n % (degree + 1), n / (degree + 1) % (degree + 1),
                           n / (degree + 1) / (degree + 1)};
    if (steps[0] + steps[1] + steps[2] <= degree) {
      nodes.push_back(steps);
      element.nodes.push_back(
          {1.0 * steps[0] / degree, 1.0 * steps[1] / degree, 1.0 * steps[2] / degree});
    }
  }
  for (int part = 0; part <= dim; ++part) {
    for (const Point& x : points) {
      for (const auto& steps : nodes) {
        (part == 0 ? element.tables.interp : element.tables.grad)
            .push_back(simplex_function(dim, degree, steps, x)[part]);
      }
    }
  }
  return element;
}

/// With a Gauss rule on the cube, collapsed onto the simplex.
Element simplex(int dim, int degree) {
  const int q = degree / 2 + 2;
  const Quadrature rule = gauss(q);
  std::vector<Point> points(static_cast<std::size_t>(std::pow(q, dim)));
  std::vector<double> weights(points.size(), 1);
  for (std::size_t k = 0; k < points.size(); ++k) {
    double left = 1;
    for (int d = 0, index = static_cast<int>(k); d < dim; ++d, index /= q) {
      points[k][d] = left * (1 + rule.points[index % q]) / 2;
      weights[k] *= left * rule.weights[index % q] / 2;
      left -= points[k][d];
    }
  }
  return simplex(dim, degree, points, weights);
}

class Dense : public testing::TestWithParam<Route> {
 protected:
  /// Component c of each element holds (c + 1) (slope . x)^power.
  static void expect_exact(const Element& element, Point slope, int power) {
    const auto subject = Subject::make(GetParam(), element.tables);
    const auto height = [&](Point x) {
      return std::inner_product(x.begin(), x.end(), slope.begin(), 0.0);
    };
    Storage u(subject->input_of(Op::interp, 2, 3), layout_right);
    u.fill([&](int item, int node) {
      return (item % 3 + 1) * std::pow(height(element.nodes[node]), power);
    });
    const Storage uq = subject->apply(Op::interp, u);
    const Storage du = subject->apply(Op::grad, u);
    const int points = uq.item_size();
    for (int k = 0; k < du.items() * du.item_size(); ++k) {
      const int item = k / du.item_size();
      const int value = k % du.item_size();
      const double h = height(element.points[value % points]);
      ASSERT_NEAR(uq(item, value % points), (item % 3 + 1) * std::pow(h, power), 1e-12);
      ASSERT_NEAR(du(item, value),
                  (item % 3 + 1) * power * std::pow(h, power - 1) * slope[value / points], 1e-11);
    }
  }

  static Storage weights_of(const Element& element) {
    const auto subject = Subject::make(GetParam(), element.tables);
    return subject->apply(Op::weights, Storage(subject->input_of(Op::interp, 2, 1), layout_right));
  }
};

TEST_P(Dense, LagrangeSimplicesAreExactToTheirDegree) {
  if (GetParam().gpu != gpu_names().front() && !GetParam().gpu.empty()) {
    GTEST_SKIP() << "one emulated GPU is enough for so many compilations";
  }
  for (const int dim : {2, 3}) {
    for (int degree = 1; degree <= 6; ++degree) {
      SCOPED_TRACE(detail::text(dim, "D, degree ", degree));
      const Element element = simplex(dim, degree);
      expect_exact(element, {0.5, -0.8, 1}, degree);
      const Storage w = weights_of(element);
      const double* const first = &w.words[w.position(1, 0)];
      EXPECT_NEAR(std::accumulate(first, first + w.item_size(), 0.0), dim == 2 ? 1.0 / 2 : 1.0 / 6,
                  1e-15);
    }
  }
}

TEST_P(Dense, ComponentAndDirectionAreNotSwapped) { expect_exact(simplex(2, 1), {1, 10, 0}, 1); }

TEST_P(Dense, FewerPointsThanNodes) {
  const double near = (5 - std::sqrt(5)) / 20;
  const double far = 1 - 3 * near;
  const Storage w = weights_of(
      simplex(3, 2, {{near, near, near}, {far, near, near}, {near, far, near}, {near, near, far}},
              std::vector(4, 1.0 / 24)));
  EXPECT_EQ(std::count(w.words.begin(), w.words.end(), 1.0 / 24), 8);
}

TEST_P(Dense, TablesBeyondSharedMemory) {
  const Basis1D line = lagrange({.nodes = 5, .points = 6});
  Element cube{{3, {}, {}, std::vector(216, 1.0)}, {}, {}};
  const auto lattice = [](const std::vector<double>& x, int index) {
    return Point{x[index % x.size()], x[index / x.size() % x.size()],
                 x[index / x.size() / x.size()]};
  };
  for (int k = 0; k < 4 * 216 * 125; ++k) {
    const int direction = k / (216 * 125) - 1;
    double entry = 1;
    for (int d = 0, q = k / 125 % 216, i = k % 125; d < 3; ++d, q /= 6, i /= 5) {
      entry *= d == direction ? line.grad(q % 6, i % 5) : line.interp(q % 6, i % 5);
    }
    (direction < 0 ? cube.tables.interp : cube.tables.grad).push_back(entry);
  }
  for (int k = 0; k < 216; ++k) {
    cube.nodes.push_back(lattice(line.nodes(), k % 125));
    cube.points.push_back(lattice(line.points(), k));
  }
  expect_exact(cube, {1, 2, 3}, 1);
}

INSTANTIATE_TEST_SUITE_P(, Dense, testing::ValuesIn(all_routes(Mappings::automatic)),
                         [](const auto& test) {
                           return extended(test.param.name, test.param.is_on_another_gpu());
                         });

TEST(DenseArguments, AreCheckedAsATensorBasisChecksThem) {
  const Exec exec;
  use_gpu("");
  using Basis = DenseBasis<double>;
  EXPECT_REFUSED(Basis(exec, 4, {1}, {1, 1, 1, 1}, {1}), "DenseBasis: expected a dim from 1 to 3");
  EXPECT_REFUSED(Basis(exec, 1, {1}, {1}, {}), "at least one point");
  EXPECT_REFUSED(Basis(exec, 1, {1, 2, 3}, {1, 2, 3}, {1, 1}), "2 rows");
  EXPECT_REFUSED(Basis(exec, 2, {1, 2}, {1, 2}, {1}), "grad to have 4 entries");
  EXPECT_REFUSED(Basis(exec, 1, {1}, {NAN}, {1}), "finite numbers in grad");
  EXPECT_THROW(Basis(exec, 1, {1}, {1}, {1}, {.mapping = Mapping::slab}), Unavailable);

  const Basis basis(exec, 1, {1}, {1}, {1});
  EXPECT_EQ(basis.describe(Op::grad).path, available(exec, Path::hip) ? Path::hip : Path::portable);
  EXPECT_REFUSED(basis.interp(exec, filled<double**>(1, 2, 3), filled<double**>(1, 2, 1)),
                 "sumfact::DenseBasis::interp: expected u to have extents (elem = 2, node = 1)");
}

}  // namespace
}  // namespace sumfact::tests::dense_test
