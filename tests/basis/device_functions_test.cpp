// The public device functions, called from a kernel as a user would.
#include <cmath>

#include <sumfact/detail/check/reference.hpp>

#include "runtime/runtime.hpp"
#include "support/paths.hpp"

#include <sumfact/detail/spaces.hpp>
#include <sumfact/hip/element.hpp>

namespace sumfact::tests::device_functions_test {
namespace {

using hip::Axis;

enum class Form { plain, collocated };

constexpr int elements = 2;

/// Two elements share a block, which has threads to spare.
template <class Element>
constexpr int block_threads = (elements * Element::threads + 64) / 64 * 64;

template <class Element, Form form>
__global__ __launch_bounds__(block_threads<Element>) void apply(DeviceTables<double> tables, Op op,
                                                                const double* in, double* out) {
  __shared__ hip::detail::Lds<double, elements * Element::shared_bytes / sizeof(double)> memory;
  const int element = threadIdx.x < Element::threads ? 0 : 1;
  const int t = static_cast<int>(threadIdx.x) - element * Element::threads;
  double* const shared = memory;
  const Element basis(tables, shared + element * Element::shared_size, t);

  constexpr int nodes = Element::node_threads * Element::node_slots;
  constexpr int points = Element::point_threads * Element::point_slots;
  const bool forward = op != Op::interp_transpose && op != Op::grad_transpose;
  const int directions = op == Op::grad || op == Op::grad_transpose ? Element::dim : 1;
  const auto for_each_node = [&](const auto& visit) {
    for (int k = 0; t < Element::node_threads && k < Element::node_slots; ++k) {
      visit(k, element * nodes + t + k * Element::node_threads);
    }
  };
  const auto for_each_point = [&](const auto& visit) {
    for (int k = 0; t < Element::point_threads && k < directions * Element::point_slots; ++k) {
      visit(k / Element::point_slots, k % Element::point_slots,
            element * directions * points + t + k * Element::point_threads);
    }
  };

  typename Element::Nodes u = {};
  typename Element::Gradients du = {};
  if (forward) {
    for_each_node([&](int k, int at) { u[k] = in[at]; });
  } else {
    for_each_point([&](int d, int k, int at) { du[d][k] = in[at]; });
  }
  if (op == Op::weights) {
    basis.weights(du[0]);
  } else if constexpr (form == Form::collocated) {
    op == Op::interp             ? basis.collocated_interp(u, du[0])
    : op == Op::grad             ? basis.collocated_grad(u, du)
    : op == Op::interp_transpose ? basis.collocated_interp_transpose(du[0], u)
                                 : basis.collocated_grad_transpose(du, u);
  } else {
    op == Op::interp             ? basis.interp(u, du[0])
    : op == Op::grad             ? basis.grad(u, du)
    : op == Op::interp_transpose ? basis.interp_transpose(du[0], u)
                                 : basis.grad_transpose(du, u);
  }
  if (forward) {
    for_each_point([&](int d, int k, int at) { out[at] = du[d][k]; });
  } else {
    for_each_node([&](int k, int at) { out[at] = u[k]; });
  }
}

template <class Element, Form form = Form::plain>
void expect_every_function(const std::vector<Basis1D>& axes) {
  use_gpu("");
  const Exec exec;
  const TensorBasis<double> basis(exec, axes, {.path = Path::portable});
  DeviceTables<double> tables = basis.device_tables();
  static_assert(std::is_trivially_copyable_v<DeviceTables<double>>);

  const int size = elements * std::max(basis.num_nodes(), basis.dim() * basis.num_points());
  const std::vector<double> input = random_values(size, 5);
  const auto in = view_of(input);

  for (Op op : {Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose, Op::weights}) {
    const auto out = filled<double*>(NAN, size);
    double* pointers[] = {in.data(), out.data()};
    void* arguments[] = {&tables, &op, static_cast<void*>(&pointers[0]),
                         static_cast<void*>(&pointers[1])};
    hip::detail::runtime::launch({detail::device_of(exec), detail::stream_of(exec)},
                                 {hip::detail::address_of(apply<Element, form>)},
                                 {1, 1, block_threads<Element>}, arguments);
    const std::vector<double> result = words_of(out);

    const int stride = op == Op::grad_transpose     ? basis.dim() * basis.num_points()
                       : op == Op::interp_transpose ? basis.num_points()
                                                    : basis.num_nodes();
    for (int e = 0; e < elements; ++e) {
      const std::vector<long double> item(&input[e * stride], &input[e * stride] + stride);
      const detail::Reference expected = detail::evaluate_reference(axes, op, item);
      for (std::size_t k = 0; k < expected.values.size(); ++k) {
        ASSERT_NEAR(result[e * expected.values.size() + k], expected.values[k],
                    1e-14 * expected.magnitude)
            << op << ", element " << e << ", value " << k;
      }
    }
  }
}

std::vector<Basis1D> mixed() {
  return {random_basis(2, 4, 1), random_basis(5, 3, 2), random_basis(3, 4, 3)};
}

TEST(DeviceFunctions, Slab) {
  expect_every_function<hip::Slab<double, Axis<2, 4>, Axis<5, 3>, Axis<3, 4>>>(mixed());
  expect_every_function<hip::Slab<double, Axis<2, 4>, Axis<5, 3>>>({mixed()[0], mixed()[1]});
}

TEST(DeviceFunctions, Flat) {
  expect_every_function<hip::Flat<double, Axis<2, 4>, Axis<5, 3>, Axis<3, 4>>>(mixed());
  expect_every_function<hip::Flat<double, Axis<5, 3>>>({mixed()[1]});
}

TEST(DeviceFunctions, Collocated) {
  const std::vector<Basis1D> axes{collocated_basis(3), collocated_basis(2), collocated_basis(4)};
  expect_every_function<hip::Slab<double, Axis<3, 3>, Axis<2, 2>, Axis<4, 4>>, Form::collocated>(
      axes);
  expect_every_function<hip::Flat<double, Axis<3, 3>, Axis<2, 2>, Axis<4, 4>>, Form::collocated>(
      axes);
}

TEST(DeviceFunctions, EXTENDED(TrapOnTheTablesOfAnotherBasis)) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // Neither threads nor a GPU survive a fork.
  using Flat = hip::Flat<double, Axis<5, 3>>;
  EXPECT_DEATH(expect_every_function<Flat>({random_basis(4, 3)}), "");
  using Collocated = hip::Flat<double, Axis<3, 3>, Axis<2, 2>, Axis<4, 4>>;
  const std::vector<Basis1D> axes{collocated_basis(3), lagrange({.nodes = 2, .points = 2}),
                                  collocated_basis(4)};
  EXPECT_DEATH((expect_every_function<Collocated, Form::collocated>(axes)), "");
}

}  // namespace
}  // namespace sumfact::tests::device_functions_test
