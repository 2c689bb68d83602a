// What the HIP path tunes in the evaluators of operators. The portable path has PortableEvaluators
// in its place. An evaluator that only one vendor's GPUs are fast with belongs here.
#pragma once

#include <sumfact/detail/evaluators/columns.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// A raw launch can give one large element all the LDS that a block may have.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant>
struct TunedColumns : ColumnEvaluator<Gpu, Physics, Sizes, variant, Gpu::architecture.largest_lds> {
  using Plain = ColumnEvaluator<Gpu, Physics, Sizes, variant, Gpu::architecture.largest_lds>;

  explicit TunedColumns(const typename Plain::Form& form) : Plain(form) {}
};

/// Whether `run_operator` puts an evaluator in a loop that runs once, in a way that the compiler
/// cannot see.
template <class Evaluator>
inline constexpr bool is_faster_in_a_loop = false;

/// In such a loop, nvcc makes columns of one component up to 18% faster on an H200. The exception
/// is 7 points on an axis, where it makes them 13% slower if the physics indexes its data in 64
/// bits.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant>
inline constexpr bool is_faster_in_a_loop<TunedColumns<Gpu, Physics, Sizes, variant>> =
    Gpu::architecture.is_nvidia() && Physics::slots == 1 && Sizes::points != 7;

struct TunedEvaluators {
  template <class Gpu, class Physics, class Sizes, ColumnVariant variant>
  using Columns = TunedColumns<Gpu, Physics, Sizes, variant>;
};

}  // namespace sumfact::hip::detail
