// Turns the verbs of tensor and dense bases into programs for the SIMD kernels.
#include <algorithm>

#include <sumfact/detail/message.hpp>

#include "simd/recorder.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op) {
  const Shape& shape = tables.shape();
  const Derivatives wanted = Derivatives::of(op, shape.dim);
  Program<Scalar> program = record_sweep(tables, flow_of(op), wanted, Purpose::verb).program;
  program.sides = sides_of({shape.dim, shape.num_nodes(), shape.num_points()}, op);
  const bool unlisted =
      std::any_of(program.steps.begin(), program.steps.end(), [](const auto& step) {
        const auto* const product = std::get_if<Product<Scalar>>(&step);
        return product != nullptr && !product->has_fixed_size();
      });
  auto kernel = make_kernel(name_of(shape) + (unlisted ? " with run-time sizes" : ""), program);
  kernel.gains_from_listing = unlisted;
  return kernel;
}

namespace {

/// `multiply_any_size` takes lines in pairs, and of a dense basis a pack of items is only one line.
constexpr int dense_packs_together = 2;

/// The product of a dense verb, whose lines are whole items.
template <class Scalar>
Product<Scalar> dense_product(const DenseTables<Scalar>& tables, Op op, int from, int to) {
  const auto [in, out] = sides_of(tables.sizes(), op);
  // The basis owns the matrix, so the product gets a shared pointer that owns nothing.
  return {.multiply = multiply_any_size<Scalar>,
          .table = {std::shared_ptr<void>(), tables.matrix(op)},
          .rows = out.size(),
          .columns = in.size(),
          .from = from,
          .to = to};
}

}  // namespace

// The tile of inputs starts at 0, and the tile of outputs follows it.
template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op) {
  const auto [in, out] = sides_of(tables.sizes(), op);
  const int columns = in.size();
  const int rows = out.size();
  Program<Scalar> program{{}, {in, out}, rows + columns, dense_packs_together};
  for (int d = 0; d < in.directions; ++d) {
    program.steps.emplace_back(Gather{{d, in.entries, 0, d * in.entries, columns}});
  }
  program.steps.emplace_back(dense_product(tables, op, 0, columns));
  for (int d = 0; d < out.directions; ++d) {
    program.steps.emplace_back(Scatter{{d, out.entries, columns, d * out.entries, rows}});
  }
  return make_kernel(text("dense ", rows, " x ", columns), program);
}

// The tiles of the nodes, the values and the derivatives follow each other, in either flow.
template <class Scalar>
Recording<Scalar> record_sweep(const DenseTables<Scalar>& tables, Flow flow, Derivatives wanted) {
  const auto [dim, nodes, points, space] = tables.sizes();
  Recording<Scalar> sweep{{{}, {}, nodes + (1 + dim) * points, dense_packs_together},
                          0,
                          {nodes, nodes + points, nodes + points, nodes + points},
                          true};
  for (int part = wanted.first(); part < smaller(2, wanted.end()); ++part) {
    const int tile = sweep.point_tiles[part];
    Product<Scalar> product =
        flow == Flow::forward
            ? dense_product(tables, part == 0 ? Op::interp : Op::grad, 0, tile)
            : dense_product(tables, part == 0 ? Op::interp_transpose : Op::grad_transpose, tile, 0);
    const bool adds = flow == Flow::transposed && !sweep.program.steps.empty();
    product.update = adds ? Update::add : Update::overwrite;
    sweep.program.steps.emplace_back(product);
  }
  return sweep;
}

template Recording<float> record_sweep(const DenseTables<float>&, Flow, Derivatives);
template Recording<double> record_sweep(const DenseTables<double>&, Flow, Derivatives);
template Kernel<Batch<float>> make_kernel(const TensorTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const TensorTables<double>&, Op);
template Kernel<Batch<float>> make_kernel(const DenseTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const DenseTables<double>&, Op);

}  // namespace sumfact::detail::simd
