// The evaluator for dense bases of any small size.
#pragma once

#include <sumfact/detail/evaluators/evaluator.hpp>
#include <sumfact/detail/kernels/operator/dense_sweep.hpp>

namespace sumfact::detail {

template <class Gpu, class Physics>
struct DenseEvaluator : EvaluatorBase<Gpu, Physics> {
  using Scalar = typename Physics::Scalar;
  using Form = OperatorForm<Scalar>;

  template <class Kernel, class Team>
  using Sweep = DenseSweep<Kernel, Team>;

  using In = typename SplitSides<typename Physics::In>::Type;
  using Out = typename SplitSides<typename Physics::Out>::Type;

  static constexpr int inputs = In::count;
  static constexpr int group_size =
      DenseSweepPlan::group_size(Physics::planes, Gpu::architecture.wave);

  static constexpr OperatorKernel kind = OperatorKernel::dense;
  static constexpr bool can_be_compiled = !Physics::vectors;
  static constexpr int threads = DenseSweepPlan::waves * Gpu::architecture.wave;
  static constexpr int min_teams = 1;
  static constexpr int fixed_scratch_size =
      (DenseSweepPlan::tile_bytes + DenseSweepPlan::load_bytes) / sizeof(Scalar);

  static const char* obstacle(const Form& form) {
    for (const OperatorBasis<Scalar>* const basis : form.bases()) {
      if (!can_be_compiled || !basis->is_dense()) {
        return "it needs scalar fields that all have dense bases";
      }
      if (basis->sizes.nodes * basis->sizes.points > DenseSweepPlan::most_table_entries) {
        return "a basis has more than 2048 nodes times points";
      }
    }
    return plan_of(form).groups == 0 ? "its elements do not fit the shared memory of a team"
                                     : nullptr;
  }

  explicit DenseEvaluator(const Form& form) : plan(plan_of(form)) {
    for (int k = 0; k < inputs + Out::count; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const bool forward = k < inputs;
      fields[k] = {basis.matrices[index_of(forward ? Op::interp : Op::interp_transpose)],
                   basis.matrices[index_of(forward ? Op::grad : Op::grad_transpose)],
                   basis.sizes.nodes, forward ? first_row(form, k) : 0};
    }
  }

  SUMFACT_INLINE int items() const { return plan.groups * group_size; }

  DenseSweepPlan plan;
  DenseField<Scalar> fields[inputs + Out::count];

 private:
  /// The row at which the nodes of an input start, or after the last input those of the points.
  static int first_row(const Form& form, int input) {
    int row = 0;
    for (int k = 0; k < input; ++k) {
      row += form.signature.in.fields[k].components * form.in(k).sizes.nodes;
    }
    return row;
  }

  static DenseSweepPlan plan_of(const Form& form) {
    return DenseSweepPlan::of(threads, form.points(), first_row(form, inputs), Physics::Out::planes,
                              group_size, sizeof(Scalar));
  }
};

}  // namespace sumfact::detail
