// Turns the verbs of tensor and dense bases into programs for the SIMD kernels.
#include <algorithm>

#include <sumfact/detail/message.hpp>

#include "simd/recorder.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const TensorTables<Scalar>& tables, Op op) {
  const Shape& shape = tables.shape();
  const Quantities wanted{
      .components = 1, .values = !differentiates(op), .gradients = differentiates(op)};
  Program<Scalar> program = record_sweep(tables, flow_of(op), wanted, Purpose::verb).program;
  program.sides = sides_of({shape.dim, shape.num_nodes(), shape.num_points()}, op);
  const bool unlisted =
      std::any_of(program.steps.begin(), program.steps.end(), [](const auto& step) {
        const auto* const product = std::get_if<Product<Scalar>>(&step);
        return product != nullptr && !product->has_fixed_size();
      });
  return make_kernel(name_of(shape) + (unlisted ? " with run-time sizes" : ""), program);
}

// A dense verb is a single product, whose lines are whole items. The tile of inputs starts at 0,
// and the tile of outputs follows it.
template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op) {
  const auto [in, out] = sides_of(tables.sizes(), op);
  const int columns = in.size();
  const int rows = out.size();
  // `multiply_any_size` takes lines in pairs, and here a pack of items is only one line.
  constexpr int packs_together = 2;
  Program<Scalar> program{{}, {in, out}, rows + columns, packs_together};
  for (int d = 0; d < in.directions; ++d) {
    program.steps.emplace_back(Gather{{d, in.entries, 0, d * in.entries, columns}});
  }
  // The basis owns the matrix, so the product gets a shared pointer that owns nothing.
  program.steps.emplace_back(Product<Scalar>{.multiply = multiply_any_size<Scalar>,
                                             .table = {std::shared_ptr<void>(), tables.matrix(op)},
                                             .rows = rows,
                                             .columns = columns,
                                             .to = columns});
  for (int d = 0; d < out.directions; ++d) {
    program.steps.emplace_back(Scatter{{d, out.entries, columns, d * out.entries, rows}});
  }
  return make_kernel(text("dense ", rows, " x ", columns), program);
}

template Kernel<Batch<float>> make_kernel(const TensorTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const TensorTables<double>&, Op);
template Kernel<Batch<float>> make_kernel(const DenseTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const DenseTables<double>&, Op);

}  // namespace sumfact::detail::simd
