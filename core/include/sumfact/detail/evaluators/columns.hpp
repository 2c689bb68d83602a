// The evaluator for cells with tensor bases whose sizes the user has listed.
#pragma once

#include <sumfact/detail/evaluators/evaluator.hpp>
#include <sumfact/detail/kernels/operator/column_sweep.hpp>

namespace sumfact::detail {

/// The fields and the tables that all evaluators for listed sizes on cells have, however their
/// threads share the work. `SizesType` is a FieldSizes.
template <class Gpu, class Physics, class SizesType, ColumnVariant variant>
struct ListedCells : EvaluatorBase<Gpu, Physics> {
  using Base = EvaluatorBase<Gpu, Physics>;
  using Scalar = typename Base::Scalar;
  using Form = typename Base::Form;
  using Sizes = SizesType;
  using Fields = ColumnFields<Physics, Sizes, variant>;

  static constexpr OperatorKernel kind = OperatorKernel::columns;
  static constexpr int table_size =
      ColumnTables::capacity(larger(1, Sizes::points), Physics::vectors);

  /// One large element may take `most_bytes` of shared memory.
  static constexpr ColumnPlan plan_within(int most_bytes) {
    ColumnPlan made{Physics::dim,
                    Physics::slots,
                    Physics::derivatives.has_gradient(),
                    Sizes::most_nodes,
                    Sizes::points,
                    variant == ColumnVariant::collocated && Sizes::all_square && !Physics::vectors,
                    sizeof(Scalar),
                    Gpu::architecture.wave,
                    Gpu::architecture.bank_bytes,
                    usual_shared_bytes};
    made.most_bytes = made.is_small() ? usual_shared_bytes : most_bytes;
    return made;
  }

  static const char* obstacle(const Form& form) {
    const char* const why = form.obstacle_to_columns();
    bool is_listed = Sizes::complete;
    if constexpr (Sizes::complete) {
      each_basis(form, [&](auto field, const OperatorBasis<Scalar>& basis) {
        using F = decltype(field);
        is_listed = is_listed && basis.shape.points[0] == Sizes::points &&
                    basis.shape.collocated == F::collocated;
        for (int axis = 0; axis < Physics::dim; ++axis) {
          is_listed = is_listed && basis.shape.nodes[axis] == F::nodes().on(axis);
        }
      });
    }
    return why != nullptr ? why : !is_listed ? sizes_are_not_listed : nullptr;
  }

  /// All directions of a vector field have the same tables.
  explicit ListedCells(const Form& form) {
    each_basis(form, [&](auto field, const OperatorBasis<Scalar>& basis) {
      const MirroredTable<Scalar>& table = basis.columns[index_of(field.flow)];
      tables[field.index].set(table.on_host.data(), table.on_device);
    });
  }

  PackedTables<Scalar, table_size, Base::inlines_tables(sizeof(Scalar) * Sizes::count * table_size)>
      tables[Sizes::count];

 private:
  template <class Visit>
  static void each_basis(const Form& form, const Visit& visit) {
    Fields::template each<Flow::forward>([&](auto field) { visit(field, form.in(field.number)); });
    Fields::template each<Flow::transposed>(
        [&](auto field) { visit(field, form.out(field.number)); });
  }
};

/// As a template on the plan, it is searched for once, however many kernels have that plan.
template <ColumnPlan plan>
inline constexpr ColumnLayout column_layout = plan.obstacle() == nullptr ? plan.layout()
                                                                         : ColumnLayout{};

/// A thread has a column of every component.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant,
          int MostBytes = usual_shared_bytes>
struct ColumnEvaluator : ListedCells<Gpu, Physics, Sizes, variant> {
  using Listed = ListedCells<Gpu, Physics, Sizes, variant>;

  template <class Kernel, class Team>
  using Sweep = ColumnSweep<Kernel, Team>;

  static constexpr ColumnPlan plan() { return Listed::plan_within(MostBytes); }

  static constexpr bool can_be_compiled = Sizes::complete && plan().obstacle() == nullptr;
  static constexpr ColumnLayout layout = column_layout<plan()>;
  static constexpr int threads = layout.threads;
  static constexpr int fixed_scratch_size =
      larger(1, Physics::slots* layout.tiles* layout.tile_size);

  /// Left to itself, nvcc saves registers by loading the physics' data one point at a time. Told
  /// that only so many teams need be resident, it takes more registers and loads ahead. The
  /// registers below measured best on an H200, which hands them out to pairs of warps. They hold
  /// the columns and two more lines, and several components leave more room for their physics. One
  /// component with up to 10 points is fastest with no more teams than 64 KB of shared memory hold.
  static constexpr int thread_registers =
      larger(96, (Physics::slots == 1 ? 24 : 100) + 2 * (Physics::slots + 2) * Sizes::points);
  static constexpr int min_teams = Listed::teams_with(
      round_up(threads, 2 * Gpu::architecture.wave) * thread_registers, threads, fixed_scratch_size,
      Physics::slots == 1 && Sizes::points <= 10 ? 64 * 1024 : Gpu::architecture.unit_lds);

  static const char* obstacle(const typename Listed::Form& form) {
    const char* const why = Listed::obstacle(form);
    return why != nullptr ? why : plan().obstacle();
  }

  using Listed::Listed;

  static constexpr int team_items = layout.items;
  SUMFACT_INLINE static constexpr int items() { return team_items; }
};

}  // namespace sumfact::detail
