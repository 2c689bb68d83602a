// One small case of each family of kernels for bases.
#include <cmath>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/path.hpp>

#include "support.hpp"

namespace sumfact::tests::amd_verbs_test {
namespace {

using detail::Batch, detail::Index, detail::Oracle;

constexpr detail::Precision precision{0x1p-52, 0x1p-1022, 0x1p1023};
constexpr int items = 2;

std::vector<Basis1D> axes_of(int dim, int p, int q) {
  return detail::repeat_axis(dim, lagrange({.nodes = p, .points = q}));
}

/// Runs the derivative and its transpose, which between them hold every step of the other verbs.
/// The first overwrites, and the second adds.
template <class Run>
void expect_right(const Oracle& oracle, detail::ElementSizes sizes, const Run& run) {
  const Index at_points = Index{sizes.directions(true)} * sizes.points;
  for (const Op op : {Op::grad, Op::grad_transpose}) {
    const bool forward = op == Op::grad;
    const Index inputs = forward ? sizes.nodes : at_points;
    const Index outputs = forward ? at_points : sizes.nodes;
    const std::vector<double> in = random_values(items * inputs, 1);
    std::vector<double> out(items * outputs, forward ? NAN : 1);
    run(op, Batch<double>{{in.data(), 0, inputs, sizes.points, 1},
                          {out.data(), 0, outputs, sizes.points, 1},
                          1,
                          items,
                          forward ? Update::overwrite : Update::add});
    for (int item = 0; item < items; ++item) {
      const std::vector<long double> own(in.begin() + item * inputs,
                                         in.begin() + (item + 1) * inputs);
      const detail::Reference right = oracle.at_quadrature(op, own);
      for (Index k = 0; k < outputs; ++k) {
        ASSERT_NEAR(out[item * outputs + k], right.values[k] + (forward ? 0 : 1),
                    1e-14 * right.magnitude)
            << op << " at " << k;
      }
    }
  }
}

template <class Tables>
void expect_right(const Oracle& oracle, detail::ElementSizes sizes, const Tables& tables,
                  Mapping mapping, const char* kernel) {
  const auto kernels = hip_path().make(0, tables, mapping);
  EXPECT_THAT(kernels->describe(Op::grad, detail::Order::entries).name, testing::HasSubstr(kernel));
  expect_right(oracle, sizes,
               [&](Op op, const Batch<double>& batch) { kernels->contract({}, op, batch); });
}

detail::ElementSizes sizes_of(const std::vector<Basis1D>& axes) {
  const detail::Shape shape = detail::shape_of(axes);
  return {shape.dim, shape.num_nodes(), shape.num_points()};
}

void expect_tensor_right(const std::vector<Basis1D>& axes, Mapping mapping, const char* kernel) {
  expect_right({axes, precision}, sizes_of(axes), detail::TensorTables<double>(axes, keep), mapping,
               kernel);
}

TEST(Verbs, Lines) { expect_tensor_right(axes_of(3, 3, 4), Mapping::lines, "lines"); }
TEST(Verbs, Slab) { expect_tensor_right(axes_of(3, 2, 3), Mapping::slab, "slab"); }
TEST(Verbs, Flat) { expect_tensor_right(axes_of(2, 3, 4), Mapping::flat, "flat"); }

TEST(Verbs, Bands) {
  std::vector<Basis1D> axes = axes_of(3, 2, 3);
  axes[1] = lagrange({.nodes = 4, .points = 18});
  expect_tensor_right(axes, Mapping::automatic, "bands");
}

TEST(Verbs, Dense) {
  const std::vector<Basis1D> axes = axes_of(2, 2, 3);
  expect_right({axes, precision}, sizes_of(axes), dense_tables_of(axes), Mapping::automatic,
               "in tiles");
}

TEST(MatrixCores, Lines) { expect_tensor_right(axes_of(2, 12, 13), Mapping::mfma, "mfma"); }

TEST(MatrixCores, Dense) {
  const std::vector<Basis1D> axes = axes_of(2, 6, 7);
  expect_right({axes, precision}, sizes_of(axes), dense_tables_of(axes), Mapping::automatic,
               "matrix cores");
}

TEST(Verbs, Curl) {
  const detail::VectorTables tables =
      detail::vector_tables(3, Conformity::curl, lagrange({.nodes = 3, .points = 3}),
                            lagrange({.nodes = 2, .points = 3, .node_rule = Rule::gauss}));
  detail::VectorAxes<double> axes{tables.sizes.space, {}, keep};
  std::vector<Oracle> oracles;
  oracles.reserve(3);
  for (int d = 0; d < 3; ++d) {
    oracles.emplace_back(axes.directions.emplace_back(std::get<0>(tables.bases[d])), precision);
  }
  expect_right({oracles, tables.direction_nodes, tables.sizes}, tables.sizes, axes,
               Mapping::automatic, "each direction");
}

TEST(Verbs, AtPoints) {
  const std::vector<Basis1D> axes = axes_of(3, 3, 2);
  const detail::TensorTables<double> tensor(axes, keep);
  const detail::PointTables<double> tables = detail::point_tables_of(tensor);
  const QuadratureCloud points(axes, items);
  expect_right({axes, precision}, sizes_of(axes), [&](Op op, const Batch<double>& batch) {
    const detail::ItemArray<double> in{const_cast<double*>(batch.in.data), 0, batch.in.item,
                                       batch.in.direction, 1};
    const auto& nodes = op == Op::grad ? in : batch.out;
    const auto& slopes = op == Op::grad ? batch.out : in;
    hip_path()
        .make(0, tables, op)
        ->apply({}, {points.cloud(),
                     {nodes.data, nodes.item, 0, 0, 1},
                     {},
                     {slopes.data, slopes.item, 0, slopes.direction, 1},
                     1,
                     batch.update});
  });
}

TEST(Verbs, Copy) {
  const std::vector<double> in = random_values(54, 1);
  std::vector<double> out(in.size());
  hip_path().copy(
      {}, {{in.data(), 0, 27, 0, 1}, {out.data(), 0, 27, 0, 1}, 1, items, Update::overwrite}, 27);
  EXPECT_EQ(out, in);
}

}  // namespace
}  // namespace sumfact::tests::amd_verbs_test
