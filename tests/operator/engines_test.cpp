// Seeded random operators, with every engine against the reference. SUMFACT_TEST_SHAPES sets how
// many there are of each kind.
#include "support/engines.hpp"
#include "support/turned_pairs.hpp"

namespace sumfact::tests::engines_test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Engines : public EngineChecks {};

TEST(SizeLists, SpellOutRanges) {
  using List = detail::SizeList<Sizes<7, 7>, SizeRange<2, 4>, AnySizes, SizeRange<5, 5, -1>>;
  std::string all;
  for (int position = 0; position <= List::count; ++position) {
    all += detail::text(" p", List::at(position).nodes, "q", List::at(position).points);
  }
  EXPECT_EQ(all, " p7q7 p2q3 p3q4 p4q5 p5q4 p5q4");
}

TEST_P(Engines, TaylorHoodOnACurvedMesh) {
  const auto q2 = tensor(3, gauss_line(3, 4));
  const auto q1 = tensor(3, gauss_line(2, 4));
  for_each_seed(12, [&](Dice& dice) {
    const auto u = dice.field<Gradients<double, 3, 3>, Sizes<3, 4>>(q2);
    const auto p = dice.field<Values<double, 3>, SizeRange<1, 2, 2>>(q1);
    const auto make_on = [&](const auto& domain) {
      return make_operator(exec_, domain, inputs(u, p), outputs(u, p), Mixing{});
    };
    expect_right_on_cells<2>(dice, dice.geometry<double, 3>(q2, q2.axis(0)), make_on, "columns");
  });
}

TEST_P(Engines, FieldsOfOtherDegreesInAndOutSomeCollocatedAndOneFrozen) {
  const auto check = [&](const Basis1D& high, const Basis1D& low, const char* gpu_kernel) {
    const auto fine = tensor(2, high);
    const auto coarse = tensor(2, low);
    for_each_seed(40, [&](Dice& dice) {
      using Fine = Field<ValuesAndGradients<double, 2, 2>, Sizes<3, 3>, Sizes<4, 5>>;
      const Fine u = dice.field<Fine::Point, Sizes<3, 3>, Sizes<4, 5>>(fine);
      const Restriction<> own = dice.restriction(coarse.num_nodes(), 1);
      const auto state = frozen(field<Values<double, 2>, Sizes<2, 5>, Sizes<2, 3>>(coarse, own),
                                dice.reals<double>(own.num_unknowns()));
      const auto v = dice.field<Values<double, 2>, Sizes<3, 3>, Sizes<4, 5>>(fine);
      const auto w = dice.field<Gradients<double, 2, 3>, Sizes<2, 3>, Sizes<2, 5>>(coarse);
      expect_right(make_operator(exec_, inputs(u, state), outputs(v, w), Mixing{}), gpu_kernel);
      expect_right(make_operator(exec_, inputs(u, state), outputs(v, w), MixingInTheOtherPlan{}),
                   gpu_kernel);
    });
  };
  check(gauss_line(3, 3), gauss_line(2, 3), "columns");
  check(lobatto_line(3, 3), lobatto_line(2, 3), "columns");
  check(gauss_line(4, 5), gauss_line(2, 5), "columns");
  check(gauss_line(2, 5), gauss_line(2, 5), "tiles");  // These sizes are not listed.
}

// Each axis has a collocated derivative or lacks one, more nodes than points or fewer, and tables
// that are symmetric, arbitrary or the identity.
TEST_P(Engines, TensorBasesOfAnySizesWithNoneListed) {
  for_each_seed(70, [&](Dice& dice) {
    for (int draw = 0; draw < 3; ++draw) {
      std::vector<Basis1D> first;
      std::vector<Basis1D> second;
      for (int axis = 0; axis < 3; ++axis) {
        const int q = 2 + dice.roll(4);
        const int kind = dice.roll(3);
        first.push_back(lobatto_line(kind == 0 ? q : 2 + dice.roll(5), q));
        const Basis1D random = random_basis(1 + dice.roll(5), q);
        second.push_back(Basis1D::from_tables(detail::table_of(random, detail::Factor::interp),
                                              detail::table_of(random, detail::Factor::grad),
                                              {first.back().points(), first.back().weights()}));
      }
      // The verbs play no part in this kernel, and on this path they need not be compiled.
      const TensorBasis<double> a(exec_, first, {.path = Path::portable});
      const TensorBasis<double> b(exec_, second, {.path = Path::portable});
      const auto u = dice.field<Gradients<double, 3, 2>>(a);
      const auto w = dice.field<ValuesAndGradients<double, 3>>(b);
      expect_hip_kernel(make_operator(exec_, inputs(u, w),
                                      outputs(dice.field<Gradients<double, 3>>(b),
                                              dice.field<Values<double, 3>>(a)),
                                      Mixing{}),
                        "tiles");
    }
  });
}

TEST_P(Engines, TheLongestLinesWithNoSizesListed) {
  for_each_seed(20, [&](Dice& dice) {
    for (const int q : {9, 12, 13, 16}) {
      const TensorBasis<double> basis(exec_, 2, gauss_line(q - 1, q), {.path = Path::portable});
      const auto u = dice.field<ValuesAndGradients<double, 2>>(basis);
      expect_hip_kernel(make_operator(exec_, inputs(u), outputs(u), Mixing{}), "tiles");
    }
  });
}

TEST_P(Engines, VectorFieldsWithAndWithoutTheirSizes) {
  const Basis1D closed = gauss_line(3, 4);
  const Basis1D open = lagrange({.nodes = 2, .points = 4, .node_rule = Rule::gauss});
  const auto shape = tensor(3, gauss_line(2, 4));
  const auto edges = VectorBasis<double>::nedelec(exec_, 3, closed, open, options());
  const auto faces = VectorBasis<double>::raviart_thomas(exec_, 3, closed, open, options());
  for_each_seed(9, [&](Dice& dice) {
    const auto mesh = dice.geometry<double, 3>(shape, shape.axis(0));
    const Restriction<> on_edges = dice.restriction(edges.num_nodes(), 1);
    const Restriction<> on_faces = dice.restriction(faces.num_nodes(), 1);
    const auto e = field<VectorsAndCurls<double, 3>, Sizes<3, 4>>(edges, on_edges);
    const auto b = field<VectorsAndDivergences<double, 3>, Sizes<3, 4>>(faces, on_faces);
    const auto flux = field<Vectors<double, 3>, Sizes<3, 4>>(faces, on_faces);
    expect_right(make_operator(exec_, mesh, inputs(e, flux), outputs(b, e), Mixing{}), "columns");
    expect_right(make_operator(exec_, mesh, inputs(b), outputs(flux), Mixing{}), "columns");
    expect_right(make_operator(exec_, mesh, inputs(e), outputs(b), MixingInTheOtherPlan{}),
                 "columns");
    const auto any = field<VectorsAndCurls<double, 3>>(edges, on_edges);
    const auto make_on = [&](const auto& domain) {
      return make_operator(exec_, domain, inputs(any), outputs(any), Mixing{});
    };
    expect_right_on_cells<1>(dice, mesh, make_on, "tiles");
  });
}

// The first field has more nodes than points across a face, and the second only those on it.
TEST_P(Engines, OnInteriorFaces) {
  const TurnedPairs<3> pairs(211, 0.05);
  const auto basis = tensor(3, gauss_line(3, 4));
  const auto faces = pairs.geometry({3, basis.axis(0)}, options()).interior(exec_, pairs.pairs());
  for_each_seed(1, [&](Dice& dice) {
    dice.on_elements(pairs.elements());
    const auto u = dice.field<ValuesAndGradients<double, 3>>(basis);
    const auto w = dice.field<Values<double, 3, 2>>(basis);
    const auto g = dice.field<Gradients<double, 3>>(basis);
    expect_right(make_operator(exec_, faces, inputs(u, w), outputs(g, w), Mixing{}), "tiles");
    using Listed = Sizes<3, 4>;
    const auto v = dice.field<ValuesAndGradients<double, 3>, Listed>(basis);
    const auto z = dice.field<Values<double, 3, 2>, Listed>(basis);
    const auto h = dice.field<Gradients<double, 3>, Listed>(basis);
    expect_right(make_operator(exec_, faces, inputs(v, z, h), outputs(h, z, v), Mixing{}), "faces");
    expect_right(make_operator(exec_, faces, inputs(z, v), outputs(z, h), MixingInTheOtherPlan{}),
                 "faces");
  });
}

// The first basis is collocated, and the second has no node on a face.
TEST_P(Engines, OnTheBoundaryIn2D) {
  const TurnedPairs<2> pairs(1, 0.05);
  const auto nodal = tensor(2, lobatto_line(3, 3));
  const auto inner = tensor(
      2,
      lagrange({.nodes = 2, .points = 3, .node_rule = Rule::gauss, .point_rule = Rule::lobatto}));
  const auto faces = pairs.geometry({2, nodal.axis(0)}, options()).boundary(exec_, pairs.sides());
  for_each_seed(1, [&](Dice& dice) {
    dice.on_elements(pairs.elements());
    const auto u = dice.field<Gradients<double, 2, 2>, Sizes<3, 3>>(nodal);
    const auto w = dice.field<Values<double, 2>, Sizes<2, 3>>(inner);
    expect_right(make_operator(exec_, faces, inputs(u, w), outputs(w, u), Mixing{}), "faces");
  });
}

// The sides along one axis have the listed sizes, and those along the other do not.
TEST_P(Engines, EachTermOnFacesHasItsOwnKernel) {
  const TurnedPairs<2> pairs(1, 0.05);
  const Basis1D listed = lobatto_line(3, 3);
  const auto faces = pairs.geometry({2, listed}, options()).boundary(exec_, pairs.sides());
  for (const auto& axes : {std::vector{listed, lobatto_line(2, 3)}, {lobatto_line(2, 3), listed}}) {
    Dice dice(0, 1);
    dice.on_elements(pairs.elements());
    const auto u = dice.field<Gradients<double, 2, 2>, Sizes<3, 3>>(
        TensorBasis<double>(exec_, axes, options()));
    const auto w = dice.field<Values<double, 2>, Sizes<2, 3>>(tensor(2, lobatto_line(2, 3)));
    const auto a = make_operator(exec_, faces, inputs(u, w), outputs(w, u), Mixing{});
    const Report report = cross_check(exec_, a);
    EXPECT_TRUE(report.passed()) << report;
    for (const char* const kernel : {"faces", "tiles"}) {
      EXPECT_THAT(a.describe().kernel, HasSubstr(is_gpu_like() ? kernel : "simd"));
    }
  }
}

TEST_P(Engines, ALoadVectorInFloat) {
  const auto basis = tensor<float>(1, gauss_line(3, 3));
  for_each_seed(300, [&](Dice& dice) {
    const auto v = dice.field<ValuesAndGradients<float, 1, 2>, Sizes<3, 3>>(basis);
    expect_right(make_operator(exec_, dice.geometry<float, 1>(basis, basis.axis(0)), inputs(),
                               outputs(v), Mixing{}),
                 "columns");
  });
}

TEST_P(Engines, DenseBasesByThemselvesAndBesideTensorsWhoseAxesDiffer) {
  const std::vector<Basis1D> shape{gauss_line(2, 3), gauss_line(2, 1), gauss_line(2, 4)};
  const std::vector<Basis1D> uneven{gauss_line(2, 3), gauss_line(4, 1), gauss_line(3, 4)};
  const auto linear = dense_basis_of<double>(shape, options());
  const auto check = [&](const auto& other, const char* gpu_kernel) {
    for_each_seed(90, [&](Dice& dice) {
      const auto u = dice.field<ValuesAndGradients<double, 3>>(linear);
      const auto in = inputs(u, dice.field<Values<double, 3, 2>>(other));
      const auto out = outputs(dice.field<Gradients<double, 3>>(other), u);
      const auto make_on = [&](const auto& domain) {
        return make_operator(exec_, domain, in, out, Mixing{});
      };
      expect_right_on_cells<2>(dice, dice.geometry<double, 3>(linear, shape[0]), make_on,
                               gpu_kernel);
    });
  };
  check(dense_basis_of<double>(uneven, options()), "dense");
  check(TensorBasis<double>(exec_, uneven, options()), "unfused");
}

TEST_P(Engines, DenseBasesWithEachSizeOfGroup) {
  const auto single = dense_basis_of<float>({2, gauss_line(2, 3)}, options());
  const auto wide = dense_basis_of<double>({2, gauss_line(3, 8)}, options());
  for_each_seed(200, [&](Dice& dice) {
    const auto u = dice.field<Gradients<float, 2>>(single);
    expect_right(make_operator(exec_, inputs(u), outputs(u), Mixing{}), "dense");
  });
  for_each_seed(11, [&](Dice& dice) {
    const auto u = dice.field<ValuesAndGradients<double, 2, 3>>(wide);
    expect_right(make_operator(exec_, inputs(u), outputs(u), Mixing{}), "dense");
  });
}

TEST_P(Engines, AtPointsWithBasesOfAnyQuadrature) {
  const auto cubic = tensor(3, gauss_line(4, 2));
  const auto linear = tensor(3, gauss_line(2, 3));
  for_each_seed(4, [&](Dice& dice) {
    const auto u = dice.field<ValuesAndGradients<double, 3>, Sizes<4, 2>>(cubic);
    const auto w = dice.field<Values<double, 3, 2>, Sizes<2, 3>>(linear);
    const auto g = dice.field<Gradients<double, 3, 2>, Sizes<2, 3>>(linear);
    expect_right(
        make_operator(exec_, dice.points<double>(3, 24), inputs(u, w), outputs(g, u), Mixing{}),
        "points", "unfused");
  });
}

TEST_P(Engines, AtPaddedPointsAndWithFewInEachElement) {
  const auto basis = tensor(2, gauss_line(2, 5));
  const auto make_at = [&](const auto& points, Dice& dice) {
    return make_operator(exec_, points,
                         inputs(dice.field<Gradients<double, 2>, Sizes<2, 5>>(basis)),
                         outputs(dice.field<Values<double, 2, 2>, Sizes<2, 5>>(basis)), Mixing{});
  };
  for_each_seed(9, [&](Dice& dice) {
    expect_right(make_at(dice.padded_points<double>(2, 20), dice), "points", "unfused");
  });
  Dice many(3, 400);
  ASSERT_GT(many.elements(), 100);
  const Operator<double> sparse = make_at(many.points<double>(2, 1), many);
  expect_right(sparse, "unfused", "unfused");
  EXPECT_THAT(sparse.describe().reason, HasSubstr(is_gpu_like() ? "too few points" : "a host"));
}

// A host's work space holds about 64,000 doubles for each thread, and the reference takes 16,384
// points at a time.
TEST_P(Engines, EXTENDED(InSeveralChunks)) {
  using Point = Values<double, 1, 6>;
  const auto basis = tensor(1, gauss_line(2, 2));
  Dice dice(1, 1000);
  ASSERT_GT(dice.elements(), 800);
  const auto u = dice.field<Point>(basis);
  if (GetParam() == Path::portable) {
    expect_right(make_operator(exec_, dice.points<double>(1, 20), inputs(u), outputs(u), Mixing{}),
                 "unfused", "unfused");
    expect_right(
        make_operator(exec_, dice.padded_points<double>(1, 1), inputs(u), outputs(u), Mixing{}),
        "unfused", "unfused");
  }
  const auto long_line = tensor(1, gauss_line(2, 40));
  const auto v = dice.field<Point>(long_line);
  expect_right(make_operator(exec_, inputs(v), outputs(v), Mixing{}), "unfused");
}

// Listed sizes that do not serve must leave an operator no slower than it is with none.
TEST_P(Engines, EachThatDeclinesSaysWhy) {
  using Point = Gradients<double, 2, 4>;
  const auto check = [&](const Basis1D& line, const char* gpu_kernel, const char* gpu_reason,
                         const char* hip_kernel = nullptr) {
    const auto basis = tensor(2, line);
    Dice dice(1, 3);
    const auto a = make_operator<Point, Point, Sizes<2, 3>, Sizes<2, 13>>(
        exec_, basis, dice.restriction(basis.num_nodes(), 4), Mixing{});
    expect_hip_kernel(a, hip_kernel != nullptr ? hip_kernel : gpu_kernel);
    EXPECT_EQ(a.describe().path, GetParam());
    EXPECT_THAT(a.describe().kernel, StartsWith(is_gpu_like() ? gpu_kernel : "simd"));
    EXPECT_THAT(a.describe().reason, StartsWith(is_gpu_like() ? gpu_reason : "it runs on a host"));
    EXPECT_THAT(a.unfused().describe().kernel, StartsWith("unfused"));
    EXPECT_EQ(a.unfused().describe().path, GetParam());
  };
  check(gauss_line(2, 3), "columns", "its sizes are listed");
  check(gauss_line(3, 3), "tiles",
        "not columns, since its fields do not each list their sizes, which are Sizes<3, 3>");
  // The HIP path gives each component a thread of its own.
  const bool is_tuned = GetParam() == Path::hip;
  check(gauss_line(2, 13), is_tuned ? "columns" : "tiles",
        is_tuned ? "its sizes are listed"
                 : "not columns, since its components times Q are more than 48",
        "columns");
  check(gauss_line(2, 18), "unfused",
        "not columns, since it needs tensor bases with one symmetric basis on all axes, and P <= Q "
        "<= 17; "
        "not tiles, since it needs tensor bases with up to 16 nodes and points on an axis");
}

// On either path a check runs the kernels of both.
INSTANTIATE_WITH_HIP_EXTENDED(Engines);

}  // namespace
}  // namespace sumfact::tests::engines_test
