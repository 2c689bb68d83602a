// An operator on tensor bases on a GPU, for sizes that the user has listed. column_sweep.hpp does
// the work.
#pragma once

#include <sumfact/detail/kernels/operator/column_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

/// `Sizes` is a FieldSizes.
template <Path path, class Exec, class Physics, class Sizes, ColumnVariant variant>
inline constexpr ColumnPlan column_plan{
    Physics::dim,
    Physics::slots,
    Physics::gradients,
    Sizes::most_nodes,
    Sizes::points,
    variant == ColumnVariant::collocated&& Sizes::all_square && !Physics::vectors,
    sizeof(typename Physics::Scalar),
    wave_of<Exec>,
    most_team_bytes<path, Exec>};

template <Path path, class Exec, class PhysicsType, class Access, class SizesType,
          ColumnVariant variant>
struct ColumnKernel {
  using Physics = PhysicsType;
  using Sizes = SizesType;
  using Scalar = typename Physics::Scalar;
  using Fields = ColumnFields<Physics, Sizes, variant>;

  static constexpr ColumnPlan plan = column_plan<path, Exec, Physics, Sizes, variant>;
  static constexpr int items = plan.items();
  static constexpr int threads = plan.threads();
  static constexpr int fixed_scratch_size = larger(1, plan.scratch_size());

  static constexpr bool has_one_slot = Physics::slots == 1;

  /// Left to itself, nvcc saves registers by loading the physics' data one point at a time. Told
  /// that only so many teams need be resident, it takes more registers and loads ahead. These
  /// numbers measured best on an H200, which hands them out to pairs of warps. They hold the
  /// columns and two more lines, and several components leave more room for their physics.
  static constexpr int thread_registers =
      larger(96, (has_one_slot ? 24 : 100) + 2 * (Physics::slots + 2) * Sizes::points);

  /// One component of the usual degrees is faster with the registers of fewer teams than would fit.
  static constexpr int shared_bytes =
      has_one_slot && Sizes::points <= 10 ? least_sm_shared_bytes : sm_shared_bytes;
  static constexpr int min_teams =
      is_nvidia<Exec> ? teams_that_fit(sm_registers / thread_registers /
                                           round_up(threads, 2 * nvidia_style.wave),
                                       threads, fixed_scratch_size * sizeof(Scalar), shared_bytes)
                      : 1;

  /// See `run_operator`. With 7 points, the loop costs 13% if the physics indexes in 64 bits.
  static constexpr bool is_faster_in_a_loop = is_nvidia<Exec> && has_one_slot && Sizes::points != 7;
  static constexpr int table_size = ColumnTables::capacity(Sizes::points, Physics::vectors);

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    bool serves = true;
    each_basis(form, [&](auto field, const OperatorBasis<Scalar>& basis) {
      using F = decltype(field);
      serves = serves && basis.suits_columns() && basis.shape.points[0] == Sizes::points &&
               basis.shape.collocated == F::collocated;
      for (int axis = 0; axis < Physics::dim; ++axis) {
        serves = serves && basis.shape.nodes[axis] == F::nodes().on(axis);
      }
    });
    return serves ? FusedInfo{OperatorKernel::columns, items} : FusedInfo{};
  }

  template <class Visit>
  static void each_basis(const OperatorForm<Scalar>& form, const Visit& visit) {
    Fields::template each<Flow::forward>([&](auto field) { visit(field, form.in(field.number)); });
    Fields::template each<Flow::transposed>(
        [&](auto field) { visit(field, form.out(field.number)); });
  }

  /// All directions of a vector field have the same tables.
  ColumnKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& accessor)
      : physics(given),
        domain(form.maps()),
        access(accessor),
        data(form.data),
        elements(form.elements) {
    each_basis(form, [&](auto field, const OperatorBasis<Scalar>& basis) {
      const MirroredTable<Scalar>& table = basis.columns[index_of(field.flow)];
      tables[field.index].set(table.on_host.data(), table.on_device);
    });
  }

  static int elements_of_a_team() { return items; }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    const int element = number * items;
    const int count = smaller(items, elements - element);
    fetch_ahead<Physics>(team, domain, data, element, count);
    ColumnSweep<ColumnKernel, Team>(*this, team, scratch).run(element, count);
  }

  PackedTables<Scalar, table_size,
               inlines_tables<Exec, Physics>(Sizes::count* table_size * sizeof(Scalar))>
      tables[Sizes::count];
  Physics physics;
  typename Physics::Domain domain;
  Access access;
  ElementData data;
  int elements;
};

/// The kernel of the first variant that serves the form. Only those that could are compiled.
template <Path path, class Exec, class Physics, class Access, class Sizes,
          ColumnVariant variant = ColumnVariant::plain>
OperatorEngine<Exec, Physics, Access> column_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form) {
  OperatorEngine<Exec, Physics, Access> engine;
  if constexpr (Sizes::complete) {
    if constexpr (column_plan<path, Exec, Physics, Sizes, variant>.fits()) {
      using Kernel = ColumnKernel<path, Exec, Physics, Access, Sizes, variant>;
      engine = KernelEngine<path, Exec, Kernel, Physics, Access>::offer(form);
    }
    if constexpr (variant == ColumnVariant::plain && Sizes::any_square) {
      engine =
          engine
              ? engine
              : column_engine<path, Exec, Physics, Access, Sizes, ColumnVariant::collocated>(form);
    }
    if constexpr (variant == ColumnVariant::plain &&
                  (Physics::In::plain_vectors || Physics::Out::plain_vectors)) {
      engine = engine
                   ? engine
                   : column_engine<path, Exec, Physics, Access, Sizes, ColumnVariant::in_div>(form);
    }
  }
  return engine;
}

}  // namespace sumfact::detail
