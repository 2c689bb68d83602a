// Cells and faces that are thin, distant, tiny, misordered or periodic. Each is right or refused.
#include <iomanip>
#include <numbers>

#include "support/meshes.hpp"

namespace sumfact::tests::hard_meshes_test {
namespace {

using std::numbers::pi;

class HardMeshes : public OnEachPath {
 protected:
  template <class Scalar, int Dim>
  SmallMesh<Scalar, Dim> mesh(int p, int q, const std::vector<ElementMap<Dim>>& maps) const {
    return {make<Scalar>(Dim, p, q), maps};
  }
};

/// The box with these lower and upper corners in its first two coordinates, and [0, 1] in a third.
template <int Dim>
ElementMap<Dim> box(std::array<double, 2> lower, std::array<double, 2> upper) {
  return [=](const Position<Dim>& xi) {
    return detail::tabulate<Dim>([&](int i) {
      return i < 2 ? std::lerp(lower[i], upper[i], (1 + xi[i]) / 2) : (1 + xi[i]) / 2;
    });
  };
}

/// Adds `shift(xi)` to one coordinate of a map.
template <int Dim, class Shift>
ElementMap<Dim> shifted(const ElementMap<Dim>& map, int i, const Shift& shift) {
  return [=](const Position<Dim>& xi) {
    Position<Dim> x = map(xi);
    x[i] += shift(xi);
    return x;
  };
}

/// It gives the divergence, and the flux through a plane, back to the constant test function.
template <class Scalar>
struct DivergenceAndFlux {
  Tensor<Scalar, 3> normal;

  KOKKOS_FUNCTION void operator()(const Site<Scalar, 3>& /*at*/,
                                  const VectorsAndDivergences<Scalar, 3>& u,
                                  Values<Scalar, 3, 2>& v) const {
    v = {{u.div, dot(as_tensor(u.value), normal)}};
  }
};

// The edges of a sliver lie nearly in one plane, and those of a needle nearly on one line.
template <class Scalar>
void expect_right_on_thin_elements(double height, Options options) {
  const Basis1D closed = lagrange({.nodes = 2, .points = 3});
  const auto fluxes = VectorBasis<Scalar>::raviart_thomas(
      Exec(), 3, closed, lagrange({.nodes = 1, .points = 3}), options);
  const TensorBasis<Scalar> linear(Exec(), 3, closed, options);
  const TensorBasis<Scalar> quadratic(Exec(), 3, lagrange({.nodes = 3, .points = 3}), options);
  const Position<3> normal = oblique<3>() * Position<3>{0, 0, 1};
  const DivergenceAndFlux<Scalar> physics{
      detail::tabulate<3>([&](int i) { return Scalar(normal[i]); })};
  const Tensor<double, 3, 3> sliver{{{1, 0, 0.4}, {0, 1, 0.3}, {0, 0, height}}};
  const Tensor<double, 3, 3> needle{{{1, 1, 1}, {0, height, 0}, {0, 0, height}}};
  for (int k = 0; k < 6; ++k) {
    SCOPED_TRACE(k);
    // The edges are straight and parallel, then only straight, and then curved.
    const ElementMap<3> map = [&](Position<3> xi) {
      xi[0] += std::array{0.0, xi[0] * xi[1], xi[1] * xi[1]}[k % 3] / 8;
      return oblique<3>() * ((k < 3 ? sliver : needle) * xi);
    };
    const SmallMesh<Scalar, 3> one(k % 3 == 2 ? quadratic : linear, {map});
    const View<Scalar**> y("y", 8, 2);
    // The reference field is (0, 0, (1 + xi_2) / 2), so 4 flows out of the top.
    make_operator(Exec(), one.geometry,
                  inputs(field<VectorsAndDivergences<Scalar, 3>>(fluxes, discontinuous(1, 6))),
                  outputs(field<Values<Scalar, 3, 2>>(linear, discontinuous(1, 8))), physics)
        .apply(Exec(), view_of<Scalar>({0, 0, 0, 0, 0, 1}), y);
    double sums[2] = {};
    const std::vector<Scalar> parts = words_of(y);
    for (int node = 0; node < 16; ++node) {
      sums[node % 2] += parts[node];
    }
    EXPECT_NEAR(sums[0], 4, 100 * epsilon<Scalar>);
    EXPECT_NEAR(sums[1], 4 * height, 100 * epsilon<Scalar>);
    EXPECT_NEAR(one.cells().measure() / (8 * det(k < 3 ? sliver : needle)), 1,
                20 * epsilon<Scalar> / height);
  }
}

TEST_P(HardMeshes, LoseNoMoreDigitsThanTheirThinnessCosts) {
  expect_right_on_thin_elements<float>(1e-3, {.path = GetParam()});
  expect_right_on_thin_elements<double>(1e-7, {.path = GetParam()});
}

TEST_P(HardMeshes, KeepTheirDigitsFarFromTheOrigin) {
  for_each_scalar_and_dim<2>([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    // In either type, the last digit of the second coordinate is 1 / 4.
    const double far = 3950000 * epsilon<float> / epsilon<Scalar>;
    const auto longer_on_the_right = [](const Position<d>& xi) {
      return (1 + xi[0]) * (1 + xi[1]) / 4;
    };
    const auto field = mesh<Scalar, d>(
        3, 4, {shifted<d>(box<d>({450000, far}, {450100, far + 100}), 1, longer_on_the_right)});
    EXPECT_EQ(field.geometry.num_affine_elements(), 0);
    EXPECT_NEAR(field.cells().measure(), 10050, 1e5 * epsilon<Scalar>);

    for (const auto& at :
         mesh<Scalar, d>(3, 4, {box<d>({19, 0}, {20, 1e-5})}).all_sides().sites()) {
      for (int i = 0; i < d; ++i) {
        ASSERT_NEAR(at.normal[i], i != at.face / 2 ? 0 : at.face % 2 * 2 - 1, 2 * epsilon<Scalar>);
      }
    }
  });
}

// A hierarchical basis has no nodes, and its functions do not sum to 1.
TEST_P(HardMeshes, KeepThemInAHierarchicalBasisToo) {
  const Quadrature rule = gauss(3);
  std::vector<double> values;
  std::vector<double> slopes;
  for (const double x : rule.points) {
    values.insert(values.end(), {(1 - x) / 2, (1 + x) / 2, 1 - x * x});
    slopes.insert(slopes.end(), {-0.5, 0.5, -2 * x});
  }
  const TensorBasis<float> shape(exec_, 1, Basis1D::from_tables(values, slopes, rule),
                                 {.path = GetParam()});
  const float x[] = {4e6F, 4e6F + 101, 0, 4e6F, 4e6F + 101, 10};
  const Geometry<float, 1> two(
      exec_, shape,
      Kokkos::View<const float***, Kokkos::LayoutRight, Kokkos::HostSpace>(x, 2, 1, 3));
  EXPECT_EQ(two.num_affine_elements(), 1);
  const View<float**> dx("dx", 2, 3);
  two.measure(exec_, dx);
  for (int k = 0; k < 6; ++k) {
    EXPECT_NEAR(words_of(dx)[k],
                rule.weights[k % 3] * (50.5 + (k < 3 ? 0 : 10 * slopes[k % 3 * 3 + 2])), 1e-4);
  }
}

TEST_P(HardMeshes, NeedNodesAndARuleOnOneInterval) {
  using Point = Values<double, 1>;
  const Quadrature on_unit{{0.5 - std::sqrt(1.0 / 12), 0.5 + std::sqrt(1.0 / 12)}, {0.5, 0.5}};
  const auto good = mesh<double, 1>(3, 2, {box<1>({0, 0}, {1, 1})});
  const Restriction<> all = discontinuous(1, 3);
  for (const Basis1D& line : {lagrange_on({0, 0.5, 1}, gauss(2)), lagrange_on({-1, 0, 1}, on_unit),
                              lagrange_on({0.1, 0.5, 0.9}, gauss(2))}) {
    const TensorBasis<double> odd(exec_, 1, line, {.path = Path::portable});
    const char* const cause = "nodes and a rule on one interval";
    EXPECT_REFUSED((Geometry<double, 1>(exec_, odd, good.x)), cause);
    EXPECT_REFUSED(Transfer<double>(exec_, odd, all, odd, all), cause);
    EXPECT_REFUSED(good.geometry.nodes(exec_, odd, all, View<double**>("x", 3, 1)), cause);
    EXPECT_TRUE(cross_check(exec_, odd).passed());
  }
  const TensorBasis<double> odd(exec_, 1, lagrange_on({0, 0.5, 1}, gauss(2)), {.path = GetParam()});
  EXPECT_REFUSED(make_operator(exec_, good.geometry, inputs(), outputs(field<Point>(odd, all)),
                               RecordSites<double, 1>{}),
                 "output 0 to have nodes and a rule on one interval");
}

TEST_P(HardMeshes, AreRefusedIfTheirCornersGoRound) {
  for_each_scalar_and_dim<2>([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    const auto trapezoid = [](double top) -> ElementMap<d> {
      return shifted<d>(box<d>({0, 0}, {1, 1}), 0, [=](const Position<d>& xi) {
        return (top - 1) * (1 + xi[0]) * (1 + xi[1]) / 4;
      });
    };
    for (const int q : {1, 2, 3}) {
      // A corner may be collapsed.
      auto [basis, x, geometry] = mesh<Scalar, d>(2, q, {trapezoid(0), trapezoid(0.25)});
      for (int k = 0; k < d * (d - 1); ++k) {
        std::swap(x(1, k % d, 4 * (k / d) + 2), x(1, k % d, 4 * (k / d) + 3));
      }
      const auto dense = dense_basis_of<Scalar>({d, basis.axis(0)}, {.path = Path::portable});
      const auto refusal = testing::ThrowsMessage<std::invalid_argument>(
          testing::ContainsRegex("element 1 is tangled.*order of its nodes"));
      const auto make_on = [&, misordered = x](const BasisVerbs<Scalar, Exec>& shape) {
        return [&] { Geometry<Scalar, d>(exec_, shape, misordered); };
      };
      EXPECT_THAT(make_on(basis), refusal) << q;
      if (q > 1) {  // The tables at one point do not show where the corners are.
        EXPECT_THAT(make_on(dense), refusal) << q;
      }
    }
  });
}

TEST_P(HardMeshes, AreRefusedIfAFaceIsInsideOut) {
  for_each_scalar_and_dim([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    const auto pulled = [&](bool only_the_centre) {
      return mesh<Scalar, d>(3, 3,
                             {shifted<d>(box<d>({0, 0}, {1, 1}), 0, [=](const Position<d>& xi) {
                               return (only_the_centre ? norm(xi) : xi[0]) == 0 ? -0.3 : 0;
                             })});
    };
    EXPECT_REFUSED(pulled(false), "element 0 is tangled");
    if (d > 1) {
      const auto sound_within = pulled(true);
      EXPECT_REFUSED(sound_within.all_sides(), "element 0 (on face 0) is tangled");
    }
  });
}

/// A part of a ring between the radii 1 and 2, whose second axis goes round.
template <int Dim>
ElementMap<Dim> arc(double from, double to) {
  return [=](const Position<Dim>& xi) {
    Position<Dim> x = xi;
    x[0] = 1.5 + xi[0] / 2;
    x[1] = 0;
    return rotation_by<double, Dim>(std::lerp(from, to, (1 + xi[1]) / 2)) * x;
  };
}

TEST_P(HardMeshes, PairOnlySidesThatFaceEachOtherAndOnlyOnce) {
  for_each_scalar_and_dim([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    const auto two = mesh<Scalar, d>(3, 4, {box<d>({0, 0}, {1, 1}), box<d>({1, 0}, {2, 1})});
    EXPECT_NO_THROW(two.pairs({0, 1, 1, 0, 1, 1, 0, 0}));
    EXPECT_REFUSED(two.pairs({0, 1, 1, 1}), "the normals of face 0 to be opposed");
    EXPECT_REFUSED(two.pairs({0, 1, 1, 0, 1, 0, 0, 1}),
                   "side 1 of element 0 in face 0 and in face 1");
    EXPECT_REFUSED(two.pairs({0, 1, 1, 0, 1, 1, 1, 0}),
                   "side 0 of element 1 in face 0 and in face 1");
    EXPECT_REFUSED(two.pairs({}, 2 * identity<Scalar, d>()), "expected a rotation");
    if constexpr (d > 1) {
      const auto half = mesh<Scalar, d>(3, 4, {arc<d>(0, pi / 2), arc<d>(pi / 2, pi)});
      EXPECT_REFUSED(half.pairs({0, 2, 1, 3}), "needs its rotation");
      EXPECT_NO_THROW(half.pairs({0, 2, 1, 3}, rotation_by<Scalar, d>(pi)));
      EXPECT_REFUSED(half.pairs({0, 2, 0, 3}, rotation_by<Scalar, d>(pi / 2)), "to be opposed");
    }
  });
}

TEST_P(HardMeshes, PairOnlySidesOfOneShape) {
  for_each_scalar_and_dim<2>([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    const auto bump = [](const Position<d>& xi) { return xi[0] == 1 && xi[1] == 0 ? 1e-3 : 0; };
    const auto bumped = mesh<Scalar, d>(3, 4, {shifted<d>(box<d>({0, 0}, {1, 1}), 0, bump)});
    EXPECT_REFUSED(bumped.pairs({0, 0, 0, 1}), "to have the same shape");
    EXPECT_REFUSED(bumped.pairs({0, 1, 0, 0}), "to have the same shape");
    const auto thin = mesh<Scalar, d>(3, 4, {box<d>({0, 0}, {1, 1e-5}), box<d>({1, 0}, {2, 5e-5})});
    EXPECT_REFUSED(thin.pairs({0, 1, 1, 0}), "to have the same corners");
    EXPECT_REFUSED(thin.pairs({1, 0, 0, 1}), "to have the same corners");
  });
}

TEST_P(HardMeshes, ArePeriodicAsTheyWereSaved) {
  for_each_scalar_and_dim<2>([&](auto scalar, auto dim) {
    constexpr int d = dim();
    constexpr int cells = 7;
    const auto saved = mesh<decltype(scalar), d>(
        3, 4, grid_of<d>(cells, [](const Position<d>& unit) {
          const Position<d> x = pi * (oblique<d>() * unit) + oblique<d>(2) * unit;
          return detail::tabulate<d>(
              [&](int i) { return std::stod(detail::text(std::setprecision(8), x[i])); });
        }));
    std::vector<int> rows;
    for (int e = 0; e < saved.elements(); e += cells) {
      rows.insert(rows.end(), {e, 0, e + cells - 1, 1});
    }
    EXPECT_NO_THROW(saved.pairs(rows));
  });
}

TEST_P(HardMeshes, RefuseADenseFieldWhosePointsAreInAnotherOrder) {
  const auto square = mesh<double, 2>(2, 3, {box<2>({0, 0}, {1, 1})});
  const auto make_on = [&](const Geometry<double, 2>& geometry, const detail::DenseData& tables) {
    const DenseBasis<double> basis(exec_, 2, tables.interp, tables.grad, tables.weights,
                                   {.path = Path::portable});
    return make_operator(exec_, geometry, inputs(),
                         outputs(field<Values<double, 2>>(basis, discontinuous(1, 4))),
                         RecordSites<double, 2>{});
  };
  const detail::DenseData right = dense_data_of({2, square.basis.axis(0)});
  detail::DenseData swapped = right;
  for (int k = 0; k < 2 * 9 * 4; ++k) {
    const int q = k / 4 % 9;
    const int from = k + 4 * (q % 3 * 3 + q / 3 - q);
    swapped.grad[k] = right.grad[from];
    swapped.interp[k % 36] = right.interp[from % 36];
  }
  const Geometry<double, 2> dense(
      exec_, dense_basis_of<double>({2, square.basis.axis(0)}, {.path = Path::portable}), square.x);
  for (const Geometry<double, 2>& geometry : {square.geometry, dense}) {
    EXPECT_NO_THROW(make_on(geometry, right));
    EXPECT_REFUSED(make_on(geometry, swapped), "the same in another order");
  }
}

TEST_P(HardMeshes, PutPointsExactlyOnTheirNodesAndWalls) {
  for_each_scalar_and_dim([&](auto scalar, auto dim) {
    using Scalar = decltype(scalar);
    constexpr int d = dim();
    // The cube keeps its walls. Its cells are affine, multilinear, and curved.
    const ElementMap<d> cube = [](Position<d> x) {
      x[0] += x[0] < 0.5 ? 0 : (x[0] - 1.0 / 3) * (1 - x[0]) * x[d - 1] / 4;
      return x;
    };
    const auto with = [&](int p, int q, Rule rule) {
      const Basis1D line = lagrange({.nodes = p, .points = q, .point_rule = rule});
      return SmallMesh<Scalar, d>({exec_, d, line, {.path = GetParam()}},
                                  grid_of<d>(d == 3 ? 3 : 10, cube));
    };
    const auto collocated = with(3, 3, Rule::lobatto);
    const auto centred = with(3, 3, Rule::gauss);
    for (const auto* const own : {&collocated, &centred}) {
      for (const auto& at : own->cells().sites()) {
        const bool is_node = own == &collocated || at.point == own->basis.num_points() / 2;
        for (int i = 0; i < d && is_node; ++i) {
          ASSERT_EQ(at.x[i], own->x(at.element, i, at.point));
        }
      }
    }
    for (const auto& own : {collocated, centred, with(2, 4, Rule::lobatto)}) {
      for (const auto& probe : {own.cells(), own.all_sides()}) {
        for (const auto& at : probe.sites()) {
          for (const Scalar x : at.x) {
            ASSERT_TRUE(x == 0 || x == 1 || (x > 1e-3 && x < 1 - 1e-3)) << x - std::round(x);
          }
        }
      }
    }
  });
}

struct CurlCurl {
  KOKKOS_FUNCTION void operator()(const Site<float, 3>& /*at*/, const VectorsAndCurls<float, 3>& u,
                                  VectorsAndCurls<float, 3>& v) const {
    assign(v.curl, as_tensor(u.curl));
  }
};

TEST_P(HardMeshes, AreRightAtAnyScaleOrRefused) {
  const auto edges =
      VectorBasis<float>::nedelec(exec_, 3, lagrange({.nodes = 2, .points = 3}),
                                  lagrange({.nodes = 1, .points = 3}), {.path = GetParam()});
  const auto u = field<VectorsAndCurls<float, 3>>(edges, discontinuous(3, 12));
  const auto x = Dice(1, 1).reals<float>(36);
  const auto result_at = [&](double size) {
    std::vector<ElementMap<3>> maps;
    for (const int kind : {0, 1, 2}) {
      maps.emplace_back([=](Position<3> xi) {
        xi[0] += std::array{0.0, xi[0] * xi[1], xi[1] * xi[1]}[kind] / 8;
        return size / 2 * (oblique<3>() * xi);
      });
    }
    const View<float*> y("y", 36);
    make_operator(exec_, mesh<float, 3>(3, 3, maps).geometry, inputs(u), outputs(u), CurlCurl{})
        .apply(exec_, x, y);
    std::vector<float> scaled = words_of(y);
    std::for_each(scaled.begin(), scaled.end(),
                  [=](float& entry) { entry *= static_cast<float>(size); });
    return scaled;
  };
  for (const double size : {1e-10, 1e10}) {
    EXPECT_THAT(result_at(size), testing::Pointwise(testing::FloatNear(1e-4F), result_at(1)))
        << size;
  }
  for (const double size : {1e-13, 1e14}) {
    EXPECT_REFUSED(result_at(size), "element 0 is too small or too large");
  }
}

INSTANTIATE_WITH_HIP_EXTENDED(HardMeshes);

}  // namespace
}  // namespace sumfact::tests::hard_meshes_test
