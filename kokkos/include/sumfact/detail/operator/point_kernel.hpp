// An operator at arbitrary points on a GPU, for sizes that the user has listed. point_sweep.hpp
// does the work.
#pragma once

#include <utility>

#include <sumfact/detail/kernels/operator/point_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>
#include <sumfact/detail/points/tables.hpp>

namespace sumfact::detail {

/// `Sizes` is a FieldSizes.
template <class Exec, class Physics, class Sizes>
inline constexpr PointSweepPlan point_sweep_plan = PointSweepPlan::of<Sizes>(
    Physics::signature, (is_nvidia<Exec> ? nvidia_style : gpu_style).budget(),
    sizeof(typename Physics::Scalar));

/// The functions of one field. A kernel has each as a base, since their types differ.
template <class Exec, class Physics, class Sizes, int Field>
struct FieldFunctions {
  using Scalar = typename Physics::Scalar;
  using Sized = NodalShape<Scalar, Physics::dim, Sizes::template nodes<Field>>;
  using Largest = NodalShape<Scalar, Physics::dim, Sizes::most_nodes>;
  using Functions =
      FixedFunctions<Sized, inlines_tables<Exec, Physics>(
                                Sizes::count* point_tables_size(Largest::shape) * sizeof(Scalar))>;

  static bool serves(const OperatorForm<Scalar>& form) {
    return form.bases()[Field]->at_points->shape == Sized::shape;
  }

  explicit FieldFunctions(const PointTables<Scalar>& tables)
      : functions(Functions::of(tables.shape, tables.entries.data(), tables.on_device)) {}

  Functions functions;
};

template <class Exec, class Physics, class Access, class Sizes,
          class Fields = std::make_integer_sequence<int, Sizes::count>>
struct PointSweepKernel;

template <class Exec, class PhysicsType, class Access, class SizesType, int... Field>
struct PointSweepKernel<Exec, PhysicsType, Access, SizesType, std::integer_sequence<int, Field...>>
    : FieldFunctions<Exec, PhysicsType, SizesType, Field>... {
  using Physics = PhysicsType;
  using Sizes = SizesType;
  using Scalar = typename Physics::Scalar;

  template <int Number>
  using Own = FieldFunctions<Exec, Physics, Sizes, Number>;

  static constexpr PointSweepPlan plan = point_sweep_plan<Exec, Physics, Sizes>;
  static constexpr int threads = plan.threads;
  static constexpr int fixed_scratch_size = plan.scratch_size;
  static constexpr bool is_faster_in_a_loop = false;

  /// A team waits for memory several times in a row, so many must be resident, and a thread gets
  /// only this many registers.
  static constexpr int thread_registers = 64;
  static constexpr int shared_granule = 128;  ///< Shared memory is handed out in such pieces.
  static constexpr int min_teams =
      is_nvidia<Exec>
          ? teams_that_fit(sm_registers / thread_registers / threads, threads,
                           fixed_scratch_size * sizeof(Scalar) + shared_granule, sm_shared_bytes)
          : 1;

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    const bool serves = (Own<Field>::serves(form) && ...) && form.suits_a_team_for_each_element();
    return serves ? FusedInfo{OperatorKernel::points} : FusedInfo{};
  }

  PointSweepKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& accessor)
      : FieldFunctions<Exec, Physics, Sizes, Field>(*form.bases()[Field]->at_points)...,
        physics(given),
        domain(form.maps()),
        access(accessor),
        cloud(form.cloud) {}

  static int elements_of_a_team() { return 1; }

  template <int Number>
  KOKKOS_FORCEINLINE_FUNCTION const typename Own<Number>::Functions& functions_of() const {
    return static_cast<const Own<Number>&>(*this).functions;
  }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    PointSweep<PointSweepKernel, Team>(*this, team, scratch, number).run();
  }

  Physics physics;
  typename Physics::Domain domain;
  Access access;
  Cloud<Scalar> cloud;
};

template <Path path, class Exec, class Physics, class Access, class Sizes>
OperatorEngine<Exec, Physics, Access> point_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form) {
  if constexpr (Sizes::complete && Sizes::most_nodes <= longest_fixed_line) {
    constexpr PointSweepPlan plan = point_sweep_plan<Exec, Physics, Sizes>;
    if constexpr (plan.first_node[Physics::In::count] <= PointSweepPlan::most_input_entries &&
                  plan.scratch_size * sizeof(typename Physics::Scalar) <= gpu_style.scratch_bytes) {
      using Kernel = PointSweepKernel<Exec, Physics, Access, Sizes>;
      return KernelEngine<path, Exec, Kernel, Physics, Access>::offer(form);
    }
  }
  return {};
}

}  // namespace sumfact::detail
