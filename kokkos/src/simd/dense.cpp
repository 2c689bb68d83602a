// A dense verb is one contraction, whose lines are whole items.
#include "simd/chunks.hpp"
#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const DenseTables<Scalar>& tables, Op op) {
  const DenseSides sides = sides_of(tables.sizes(), op);
  const int columns = sides.in.size();
  const int rows = sides.out.size();
  const Chunks<Scalar> chunks(sides, rows + columns, 2);  // Products take lines in pairs.

  const auto multiply = [=, matrix = tables.matrix(op)](const Chunk<Scalar>& chunk,
                                                        Pack<Scalar>* in, Cursor& cursor) {
    Pack<Scalar>* const out = in + chunks.packs() * columns;
    for (int d = 0; d < sides.in.directions; ++d) {
      gather<Scalar>(chunk.in.along(d), chunk.items,
                     {in + d * sides.in.entries, sides.in.entries, columns}, cursor);
    }
    const int packs = divide_up(chunk.items, lanes<Scalar>);
    multiply_any_size<Scalar>({matrix, rows, columns, packs, 1, in, out, Update::overwrite},
                              cursor);
    for (int d = 0; d < sides.out.directions; ++d) {
      scatter<Scalar>({out + d * sides.out.entries, sides.out.entries, rows}, chunk.out.along(d),
                      chunk.items, chunk.update, cursor);
    }
  };
  return {text("simd dense ", rows, " x ", columns, ", ", chunks.name()), chunks.scratch_bytes(),
          [=](const Batch<Scalar>& batch, const Worker& worker) {
            chunks.for_each(batch, worker, multiply);
          }};
}

template Kernel<Batch<float>> make_kernel(const DenseTables<float>&, Op);
template Kernel<Batch<double>> make_kernel(const DenseTables<double>&, Op);

}  // namespace sumfact::detail::simd
