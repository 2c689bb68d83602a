// Fields, meshes, faces, vector bases and matrices, as a program written for 0.2.0 uses them. If a
// change makes this file fail, it breaks such programs too: mend the library, and leave the test as
// it is.
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <vector>

#include <sumfact/coo.hpp>
#include <sumfact/cross_check.hpp>
#include <sumfact/field.hpp>
#include <sumfact/geometry.hpp>
#include <sumfact/operator.hpp>
#include <sumfact/transfer.hpp>
#include <sumfact/vector_basis.hpp>

#include "support.hpp"

namespace release::solvers {

using sumfact::Conformity, sumfact::Op, sumfact::Update;
using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs;

using Mesh = sumfact::Geometry<double, 2>;
using Operator = sumfact::Operator<double>;
using Restriction = sumfact::Restriction<>;
using Site = sumfact::Site<double, 2>;
using VectorBasis = sumfact::VectorBasis<double>;
using Scalars = sumfact::Values<double, 2>;
using Slopes = sumfact::Gradients<double, 2>;
using Curls = sumfact::VectorsAndCurls<double, 2>;
using Divergences = sumfact::VectorsAndDivergences<double, 2>;
using BothSides = sumfact::Sides<Scalars>;

static_assert(std::is_same_v<Mesh, sumfact::Geometry<double, 2, Exec>>);
static_assert(std::is_same_v<VectorBasis, sumfact::VectorBasis<double, Exec>>);
static_assert(std::is_same_v<sumfact::Coo<double>, sumfact::Coo<double, Exec>>);
static_assert(std::is_same_v<sumfact::Transfer<double>, sumfact::Transfer<double, Exec>>);
static_assert(std::copyable<Mesh> && std::copyable<VectorBasis> &&
              std::copyable<sumfact::Transfer<double>> && std::copyable<sumfact::Field<Scalars>>);
static_assert(std::is_same_v<sumfact::SizeRange<2, 9>, sumfact::SizeRange<2, 9, 1>>);
static_assert(std::is_same_v<decltype(sumfact::Vectors<float, 3>::value), float[3]>);
static_assert(std::is_same_v<decltype(sumfact::VectorsAndCurls<float, 3>::curl), float[3]>);
static_assert(std::is_same_v<decltype(Curls::curl), double[1]>);
static_assert(std::is_same_v<decltype(sumfact::Coo<float>::rows)::value_type, std::int64_t>);

// Programs store enumerators, and fill these structs by position.
static_assert(Op::apply == Op{7} && Op::curl == Op{8} && Op::div == Op{9} &&
              Op::curl_transpose == Op{10} && Op::div_transpose == Op{11});
static_assert(Conformity::curl == Conformity{0} && Conformity::div == Conformity{1});
static_assert(BothSides{{{1}}, {{2}}}.plus.value[0] == 2 && Curls{{1, 2}, {3}}.curl[0] == 3 &&
              Divergences{{1, 2}, 3}.div == 3 && sumfact::VectorSize{6, 2}.unknowns == 6);

/// A load of 1, which also writes each Site to its row of `seen`.
struct Witness {
  View<double***> seen;  // (element, point, member)

  KOKKOS_FUNCTION void operator()(const Site& at, Scalars& v) const {
    const double members[] = {1.0 * at.face, at.x[0], at.x[1], at.normal[0], at.normal[1], at.dx};
    for (int k = 0; k < 6; ++k) {
      seen(at.element, at.point, k) = members[k];
    }
    v = {{1}};
  }
};

/// The weak form of -div(k grad u).
struct Conduction {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Slopes& u, const Scalars& k,
                                  Slopes& v) const {
    v = {{{k.value[0] * u.grad[0][0], k.value[0] * u.grad[0][1]}}};
  }
};

/// Carries u from the first element of a pair into the second.
struct Upwind {
  KOKKOS_FUNCTION void operator()(const Site& at, const BothSides& u, BothSides& v) const {
    const double flux = at.normal[0] * u.minus.value[0];
    v = {{{flux}}, {{-flux}}};
  }
};

/// Tests each field with itself: the first by its curl, and the second by its value and divergence.
struct CurlAndDiv {
  KOKKOS_FUNCTION void operator()(const Site& /*at*/, const Curls& e, const Divergences& b,
                                  Curls& f, Divergences& c) const {
    f.curl[0] = e.curl[0];
    c.value[0] = b.value[0];
    c.div = b.div;
  }
};

/// Gives point k the mass k + 1.
struct Particles {
  KOKKOS_FUNCTION void operator()(int /*element*/, std::int64_t point, const Scalars& u,
                                  Scalars& v) const {
    v.value[0] = static_cast<double>(point + 1) * u.value[0];
  }
};

namespace {

/// The points are the corners, each of weight 1, so that integrals are sums over nodes.
sumfact::Basis1D corner_line(const Numbers& nodes = {-1, 1}) {
  return sumfact::lagrange_on(nodes, sumfact::lobatto(2));
}

sumfact::TensorBasis<double> bilinear() { return {Exec(), 2, corner_line(), portable}; }

/// The rectangles [0, 1] x [0, 2] and [1, 3] x [0, 2].
Mesh rectangles() {
  return {Exec(), bilinear(),
          view_of<double***>({0, 1, 0, 1, 0, 0, 2, 2, 1, 3, 1, 3, 0, 0, 2, 2}, 2, 2, 4)};
}

/// The unknowns 0 to 2 lie at y = 0, and 3 to 5 at y = 2.
Restriction continuous() { return {Exec(), view_of<int**>({0, 1, 3, 4, 1, 2, 4, 5}, 2, 4), 6}; }

Restriction discontinuous() { return {Exec(), view_of<int**>({0, 1, 2, 3, 4, 5, 6, 7}, 2, 4), 8}; }

Restriction fixed_on_the_left() {
  return continuous().constrained(Exec(), view_of<bool*>({1, 0, 0, 1, 0, 0}, 6));
}

View<double*> vector_of(const Numbers& entries) {
  return view_of<double*>(entries, entries.size());
}

Operator conduction(const Restriction& restriction, const View<double*>& k) {
  const auto u = field<Slopes>(bilinear(), restriction);
  const auto state = sumfact::frozen(field<Scalars>(bilinear(), continuous()), k);
  return make_operator(Exec(), rectangles(), inputs(u, state), outputs(u), Conduction{});
}

Numbers row_of(const sumfact::Coo<double>& matrix, int row) {
  const Numbers rows = entries_at(matrix.rows.data(), matrix.rows.size());
  const Numbers columns = entries_at(matrix.columns.data(), matrix.columns.size());
  const Numbers values = entries_at(matrix.values.data(), matrix.values.size());
  Numbers sums(matrix.num_columns);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    sums.at(static_cast<std::size_t>(columns.at(k))) += rows[k] == row ? values.at(k) : 0;
  }
  return sums;
}

TEST(Release, SignsAndConstraints) {
  const Exec exec;
  const Restriction restriction =
      fixed_on_the_left().with_signs(exec, view_of<int**>({1, 1, 1, 1, -1, 1, 1, 1}, 2, 4));
  const auto x = vector_of({1, 2, 3, 4, 5, 6});
  const auto u = nines<double**>(2, 4);
  const auto y = nines<double*>(6);
  restriction.gather(exec, x, u);
  EXPECT_TRUE(holds(u, {0, 2, 0, 5, -2, 3, 5, 6}));
  restriction.scatter(exec, u, y);
  restriction.scatter(exec, u, y, Update::add);
  EXPECT_TRUE(holds(y, {0, 8, 6, 0, 20, 12}));
  restriction.copy_constrained(exec, x, y);
  EXPECT_TRUE(holds(y, {1, 8, 6, 4, 20, 12}));
  restriction.multiplicity(exec, y);
  EXPECT_TRUE(holds(y, {1, 2, 1, 1, 2, 1}));
  restriction.fill_constrained(exec, y, 7);
  EXPECT_TRUE(holds(y, {7, 2, 1, 7, 2, 1}));
}

TEST(Release, Geometries) {
  const Mesh mesh = rectangles();
  EXPECT_EQ(mesh.num_elements(), 2);
  EXPECT_EQ(mesh.num_affine_elements(), 2);
  EXPECT_EQ(mesh.num_points(), 4);
  const auto x = nines<double***>(2, 2, 4);
  const auto dx = nines<double**>(2, 4);
  mesh.positions(Exec(), x);
  mesh.measure(Exec(), dx);
  EXPECT_TRUE(holds(x, {0, 1, 0, 1, 0, 0, 2, 2, 1, 3, 1, 3, 0, 0, 2, 2}));
  EXPECT_TRUE(holds(dx, {0.5, 0.5, 0.5, 0.5, 1, 1, 1, 1}));
}

TEST(Release, LoadsOnCellsAndBoundaries) {
  const Exec exec;
  const Mesh mesh = rectangles();
  const auto v = field<Scalars>(bilinear(), continuous());
  const Witness witness{nines<double***>(2, 4, 6)};
  const auto seen = [&](int e, int q) {
    return entries_at(witness.seen.data() + 24 * e + 6 * q, 6);
  };
  const auto y = nines<double*>(6);
  const Operator cells = make_operator(exec, mesh, inputs(), outputs(v), witness);
  cells.apply(exec, std::tie(), y);
  EXPECT_TRUE(holds(y, {0.5, 1.5, 1, 0.5, 1.5, 1}));
  EXPECT_TRUE(near(seen(1, 2), {-1, 1, 2, 0, 0, 1}));

  // The right side of the second rectangle, and the bottom of the first.
  const sumfact::BoundaryFaces<double, 2> wall =
      mesh.boundary(exec, view_of<int**>({1, 1, 0, 2}, 2, 2));
  const Operator sides = make_operator(exec, wall, inputs(), outputs(v), witness);
  sides.apply(exec, std::tie(), y);
  EXPECT_TRUE(holds(y, {0.5, 0.5, 1, 0, 0, 1}));
  EXPECT_TRUE(near(seen(1, 1), {0, 3, 2, 1, 0, 1}));
  EXPECT_TRUE(near(seen(0, 1), {1, 1, 0, 0, -1, 0.5}));
  (cells + sides).apply(exec, std::tie(), y);
  EXPECT_TRUE(holds(y, {1, 2, 2, 0.5, 1.5, 2}));
}

TEST(Release, InteriorFaces) {
  const sumfact::InteriorFaces<double, 2> between =
      rectangles().interior(Exec(), view_of<std::int64_t**>({0, 1, 1, 0}, 1, 4));
  const auto u = field<Scalars, sumfact::SizeRange<2, 2, 0>>(bilinear(), discontinuous());
  const auto y = nines<double*>(8);
  make_operator(Exec(), between, inputs(u), outputs(u), Upwind{})
      .apply(Exec(), vector_of({1, 2, 3, 4, 5, 6, 7, 8}), y);
  EXPECT_TRUE(holds(y, {0, 2, 0, 4, -2, 0, -4, 0}));
}

TEST(Release, FrozenStatesAndSums) {
  const auto k = vector_of(Numbers(6, 1));
  const Operator a = conduction(continuous(), k);
  EXPECT_EQ(a.input_sizes(), (std::vector<sumfact::VectorSize>{{.unknowns = 6, .components = 1}}));
  EXPECT_EQ(a.output_sizes(), a.input_sizes());
  const auto x = vector_of({0, 1, 3, 0, 1, 3});
  const auto y = nines<double*>(6);
  a.apply(Exec(), x, y);
  EXPECT_TRUE(holds(y, {-1, 0, 1, -1, 0, 1}));
  Kokkos::deep_copy(k, 2);
  a.unfused().apply(Exec(), x, y, Update::add);
  EXPECT_TRUE(holds(y, {-3, 0, 3, -3, 0, 3}));
  (a + conduction(fixed_on_the_left(), k)).apply(Exec(), x, y);
  EXPECT_TRUE(holds(y, {-2, 0, 4, -2, 0, 4}));
}

// Two neighbours on an edge of length h are coupled by -k w / (2 h), for each element of width w.
TEST(Release, DiagonalsAndMatrices) {
  const Exec exec;
  const auto k = vector_of(Numbers(6, 4));
  const Operator a = conduction(fixed_on_the_left(), k);
  const auto d = nines<double*>(6);
  a.diagonal(exec, d);
  EXPECT_TRUE(holds(d, {0, 9, 4, 0, 9, 4}));
  a.diagonal(exec, std::tie(d), Update::add);
  EXPECT_TRUE(holds(d, {0, 18, 8, 0, 18, 8}));
  const auto blocks = nines<double***>(6, 1, 1);
  a.block_diagonal(exec, blocks);
  EXPECT_TRUE(holds(blocks, {0, 9, 4, 0, 9, 4}));

  const sumfact::Coo<double> matrix = a.assemble(exec);
  EXPECT_EQ(matrix.num_rows, 6);
  EXPECT_EQ(matrix.values.size(), 2U * 2 + 4 * 4);  // Each element's matrix, with its zeros.
  EXPECT_TRUE(near(row_of(matrix, 0), {0, 0, 0, 0, 0, 0}));
  EXPECT_TRUE(near(row_of(matrix, 1), {0, 9, -2, 0, -3, 0}));
  Kokkos::deep_copy(k, 8);
  a.assemble(exec, matrix);
  EXPECT_TRUE(near(row_of(matrix, 1), {0, 18, -4, 0, -6, 0}));
}

TEST(Release, Transfers) {
  const Exec exec;
  const sumfact::TensorBasis<double> linear(exec, 1, corner_line(), portable);
  const sumfact::TensorBasis<double> quadratic(exec, 1, corner_line({-1, 0, 1}), portable);
  const sumfact::Transfer<double> up(exec, linear, {exec, view_of<int**>({0, 1, 1, 2}, 2, 2), 3},
                                     quadratic,
                                     {exec, view_of<int**>({0, 1, 2, 2, 3, 4}, 2, 3), 5});
  const auto coarse = vector_of({0, 2, 6});
  const auto fine = nines<double*>(5);
  up.apply(exec, coarse, fine);
  EXPECT_TRUE(holds(fine, {0, 1, 2, 4, 6}));
  up.apply_transpose(exec, fine, coarse, Update::add);
  EXPECT_TRUE(holds(coarse, {0.5, 6.5, 14}));
  EXPECT_EQ(up.describe().path, sumfact::Path::portable);
}

VectorBasis nedelec() {
  return VectorBasis::nedelec(Exec(), 2, corner_line(), corner_line({0}), portable);
}

VectorBasis raviart_thomas() {
  return VectorBasis::raviart_thomas(Exec(), 2, corner_line(), corner_line({0}), portable);
}

TEST(Release, VectorVerbs) {
  const Exec exec;
  const VectorBasis edges = nedelec();
  EXPECT_EQ((std::vector{edges.dim(), edges.num_nodes(), edges.num_points()}),
            (std::vector{2, 4, 4}));
  EXPECT_EQ(edges.conformity(), Conformity::curl);
  EXPECT_EQ(edges.describe(Op::curl).path, sumfact::Path::portable);
  const auto u = view_of<double**>({1, 3, 2, 8}, 1, 4);
  const auto back = nines<double**>(1, 4);
  const auto uq = nines<double***>(1, 2, 4);
  const auto curl = nines<double***>(1, 1, 4);
  const auto div = nines<double**>(1, 4);
  edges.interp(exec, u, uq);  // The field is (2 + y, 5 + 3 x).
  EXPECT_TRUE(holds(uq, {1, 1, 3, 3, 2, 8, 2, 8}));
  edges.curl(exec, u, curl);
  EXPECT_TRUE(holds(curl, {2, 2, 2, 2}));
  edges.interp_transpose(exec, uq, back);
  edges.curl_transpose(exec, curl, back, Update::add);
  EXPECT_TRUE(holds(back, {2 + 4, 6 - 4, 4 - 4, 16 + 4}));
  EXPECT_THROW(edges.div(exec, u, div), std::invalid_argument);

  raviart_thomas().div(exec, u, div);  // Here it is (2 + x, 5 + 3 y).
  EXPECT_TRUE(holds(div, {4, 4, 4, 4}));
  raviart_thomas().div_transpose(exec, div, back);
  EXPECT_TRUE(holds(back, {-8, 8, -8, 8}));

  const auto own = VectorBasis::from_tables(exec, 2, Conformity::div, {1, 2}, {3}, {4}, portable);
  const auto one = nines<double**>(1, 1);
  own.div(exec, view_of<double**>({2}, 1, 1), one);
  EXPECT_TRUE(holds(one, {6}));
  own.weights(exec, one);
  EXPECT_TRUE(holds(one, {4}));
  EXPECT_TRUE(sumfact::cross_check(exec, own).passed());
}

// The Piola maps divide the curl and the divergence by det J, which is 1/2 and then 1.
TEST(Release, OperatorsOfSeveralVectorFields) {
  const auto e = field<Curls>(nedelec(), discontinuous());
  const auto b = field<Divergences>(raviart_thomas(), discontinuous());
  const auto x = vector_of({1, 3, 2, 8, 1, 3, 2, 8});
  const auto ye = nines<double*>(8);
  const auto yb = nines<double*>(8);
  make_operator(Exec(), rectangles(), inputs(e, b), outputs(e, b), CurlAndDiv{})
      .apply(Exec(), std::tie(x, x), std::tie(ye, yb));
  EXPECT_TRUE(holds(ye, {8, -8, -8, 8, 4, -4, -4, 4}));
  EXPECT_TRUE(holds(yb, {1 - 16, 3 + 16, -16, 16, 2 - 8, 6 + 8, -8, 8}));
}

TEST(Release, OperatorsAtPoints) {
  const Exec exec;
  const auto u = field<Scalars>(bilinear(), continuous());
  const auto x = vector_of({0, 4, 8, 0, 4, 8});
  const auto y = nines<double*>(6);
  // The centre of the first element, and the last corner of the second.
  const sumfact::Points<double> ragged(exec, view_of<double**>({0, 0, 1, 1}, 2, 2),
                                       view_of<int*>({0, 1, 2}, 3));
  make_operator(exec, ragged, inputs(u), outputs(u), Particles{}).apply(exec, x, y);
  EXPECT_TRUE(holds(y, {0.5, 0.5, 0, 0.5, 0.5, 16}));
  const sumfact::PaddedPoints<double> padded(exec, view_of<double***>({0, 0, 1, 1}, 2, 2, 1),
                                             view_of<int*>({1, 1}, 2));
  make_operator(exec, padded, inputs(u), outputs(u), Particles{}).apply(exec, x, y);
  EXPECT_TRUE(holds(y, {0.5, 0.5, 0, 0.5, 0.5, 8}));
  // With no domain, the points are the four corners.
  make_operator(exec, inputs(u), outputs(u), Particles{}).apply(exec, x, y);
  EXPECT_TRUE(holds(y, {0, 8 + 4, 16, 0, 16 + 12, 32}));
}

TEST(Release, FindingsOfOperators) {
  const sumfact::Report report =
      sumfact::cross_check(Exec(), conduction(continuous(), nines<double*>(6)));
  EXPECT_TRUE(report.passed()) << report;
  ASSERT_FALSE(report.findings.empty());
  const sumfact::Finding& finding = report.findings.front();
  EXPECT_EQ(finding.op, Op::apply);
  EXPECT_EQ(finding.field, 0);
  EXPECT_TRUE(finding.unknown >= 0 && finding.unknown < 6);
  EXPECT_EQ(sumfact::Finding{}.field, -1);
  EXPECT_EQ(sumfact::Finding{}.unknown, -1);
}

}  // namespace
}  // namespace release::solvers
