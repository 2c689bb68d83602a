// A dense verb is one contraction, whose lines are whole items.
#include <sumfact/detail/message.hpp>

#include "simd/program.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op) {
  const auto [in, out] = sides_of(tables.sizes(), op);
  const int columns = in.size();
  const int rows = out.size();
  Program<Scalar> program{{}, {in, out}, rows + columns, 2};  // Products take lines in pairs.
  for (int d = 0; d < in.directions; ++d) {
    program.steps.emplace_back(Gather{{d, in.entries, 0, d * in.entries, columns}});
  }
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

template Kernel<Batch<float>> make_kernel(const DenseTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const DenseTables<double>&, Op);

}  // namespace sumfact::detail::simd
