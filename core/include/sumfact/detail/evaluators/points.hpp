// The evaluator for arbitrary points, with sizes that the user has listed.
#pragma once

#include <utility>

#include <sumfact/detail/evaluators/evaluator.hpp>
#include <sumfact/detail/kernels/operator/point_sweep.hpp>
#include <sumfact/detail/points/tables.hpp>

namespace sumfact::detail {

/// The functions of one field. An evaluator has each as a base, since their types differ.
template <class Gpu, class Physics, class Sizes, int Field>
struct FieldFunctions {
  using Scalar = typename Physics::Scalar;
  using Sized = NodalShape<Scalar, Physics::dim, Sizes::template nodes<Field>>;
  using Largest = NodalShape<Scalar, Physics::dim, Sizes::most_nodes>;
  using Functions =
      FixedFunctions<Sized, EvaluatorBase<Gpu, Physics>::inlines_tables(
                                sizeof(Scalar) * Sizes::count * point_tables_size(Largest::shape))>;

  explicit FieldFunctions(const PointTables<Scalar>& tables)
      : functions(Functions::of(tables.shape, tables.entries.data(), tables.on_device)) {}

  Functions functions;
};

/// `SizesType` is a FieldSizes whose `nodes` are from 1 to `longest_fixed_line`.
template <class Gpu, class Physics, class SizesType,
          class Fields = std::make_integer_sequence<int, SizesType::count>>
struct PointEvaluator;

template <class Gpu, class Physics, class SizesType, int... Field>
struct PointEvaluator<Gpu, Physics, SizesType, std::integer_sequence<int, Field...>>
    : EvaluatorBase<Gpu, Physics>, FieldFunctions<Gpu, Physics, SizesType, Field>... {
  using Scalar = typename Physics::Scalar;
  using Form = OperatorForm<Scalar>;
  using Sizes = SizesType;

  template <int Number>
  using Own = FieldFunctions<Gpu, Physics, Sizes, Number>;

  template <class Kernel, class Team>
  using Sweep = PointSweep<Kernel, Team>;

  static constexpr PointSweepPlan plan = PointSweepPlan::of<Sizes>(
      Physics::signature, TeamStyle::of(Gpu::architecture).budget(), sizeof(Scalar));
  static constexpr const char* limit =
      plan.first_node[Physics::In::count] > PointSweepPlan::most_input_entries
          ? "its inputs have more than 100 nodal values in an element"
      : plan.scratch_size * sizeof(Scalar) > TeamStyle::gpu_scratch_bytes
          ? "an element does not fit the shared memory of a team"
          : nullptr;

  static constexpr OperatorKernel kind = OperatorKernel::points;
  static constexpr bool can_be_compiled = limit == nullptr;
  static constexpr int threads = plan.threads;
  static constexpr int fixed_scratch_size = plan.scratch_size;

  /// A team waits for memory several times in a row, so many must be resident, and a thread gets
  /// only 64 registers. Shared memory is handed out in pieces of 128 bytes.
  static constexpr int min_teams = EvaluatorBase<Gpu, Physics>::teams_with(
      64 * threads, threads, fixed_scratch_size + 128 / sizeof(Scalar));

  static const char* obstacle(const Form& form) {
    const bool is_listed =
        ((form.bases()[Field]->at_points->shape == Own<Field>::Sized::shape) && ...);
    return !is_listed ? sizes_are_not_listed : can_be_compiled ? form.obstacle_to_points() : limit;
  }

  explicit PointEvaluator(const Form& form)
      : FieldFunctions<Gpu, Physics, Sizes, Field>(*form.bases()[Field]->at_points)...,
        cloud(form.cloud) {}

  SUMFACT_INLINE static constexpr int items() { return 1; }

  template <int Number>
  SUMFACT_INLINE const typename Own<Number>::Functions& functions_of() const {
    return static_cast<const Own<Number>&>(*this).functions;
  }

  Cloud<Scalar> cloud;
};

}  // namespace sumfact::detail
