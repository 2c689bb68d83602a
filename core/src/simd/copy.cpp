// The host's kernel for verbs that contract nothing: collocated interpolation and `weights`.
#include <sumfact/detail/kernels/basis/copy.hpp>
#include <sumfact/detail/kernels/team.hpp>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {
namespace {

template <class Scalar>
SUMFACT_INLINE void copy_run(const Scalar* from, Index from_step, Scalar* to, Index to_step,
                             Index count, Update update) {
  for (Index k = 0; k < count; ++k) {
    put(to[k * to_step], from[k * from_step], update);
  }
}

}  // namespace

template <class Scalar>
void copy(const Batch<Scalar>& batch, int item_size, const Worker& worker) {
  const Index first = worker.first(batch.items);
  // Copy serves only to view this worker's items as a matrix whose rows run along the output's
  // smaller stride. It may divide by the number of items, so a worker that has none claims one, and
  // then copies no rows.
  const Copy<Scalar> part({batch.in.from(0, first), batch.out.from(0, first), batch.groups,
                           larger<Index>(1, worker.end(batch.items) - first), batch.update},
                          item_size, 1);
  const auto [in_step, in_row] = part.in;
  const auto [out_step, out_row] = part.out;
  // If each row continues the one before it in both arrays, they are all copied as one.
  const bool one_run = in_row == part.columns * in_step && out_row == part.columns * out_step;
  const Index count = one_run ? part.size : part.columns;
  const Index rows = first < worker.end(batch.items) ? part.size / count : 0;
  for (Index group = 0; group < batch.groups; ++group) {
    for (Index row = 0; row < rows; ++row) {
      const Scalar* const from = part.batch.in.from(group, 0).data + row * in_row;
      Scalar* const to = part.batch.out.from(group, 0).data + row * out_row;
      // The common steps are passed as constants, so that the compiler vectorizes their loops.
      if (out_step == 1 && in_step == 1) {
        copy_run(from, 1, to, 1, count, batch.update);
      } else if (out_step == 1 && in_step == 0) {
        copy_run(from, 0, to, 1, count, batch.update);
      } else {
        copy_run(from, in_step, to, out_step, count, batch.update);
      }
    }
  }
}

template void copy(const Batch<float>&, int, const Worker&);
template void copy(const Batch<double>&, int, const Worker&);

}  // namespace sumfact::detail::simd
