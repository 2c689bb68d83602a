// The evaluators that only the HIP path has. plans.hpp says which GPUs and operators get them.
#pragma once

#include <sumfact/detail/evaluators/columns.hpp>
#include <sumfact/hip/detail/operator/component_sweep.hpp>
#include <sumfact/hip/detail/operator/slice_sweep.hpp>

namespace sumfact::hip::detail {

/// A raw launch can give one large element all the LDS that a block may have.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant>
using LargeColumns = ColumnEvaluator<Gpu, Physics, Sizes, variant, Gpu::architecture.largest_lds>;

template <class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind Mesh>
struct TunedColumns : LargeColumns<Gpu, Physics, Sizes, variant> {
  using Plain = LargeColumns<Gpu, Physics, Sizes, variant>;
  using Plain::Plain;

  static constexpr MeshKind mesh = Mesh;

  /// A kernel that finds its Jacobians is not bound by memory, so it gains more from resident
  /// threads than from loading ahead. These registers measured best on an H200.
  static constexpr int affine_registers = 34 + 5 * Sizes::points;
  static constexpr int registers = mesh == MeshKind::affine        ? larger(64, affine_registers)
                                   : mesh == MeshKind::multilinear ? larger(84, affine_registers)
                                   : Sizes::points <= 4            ? 96
                                                        : larger(128, affine_registers + 48);
  static constexpr int min_teams =
      mesh == MeshKind::any
          ? Plain::min_teams
          : Plain::teams_with(round_up(Plain::threads, Gpu::architecture.wave) * registers,
                              Plain::threads, Plain::fixed_scratch_size);

  /// In a loop, nvcc makes columns of one component up to 18% faster on an H200. The exceptions are
  /// a Geometry, and 7 points on an axis if the physics indexes its data in 64 bits.
  static constexpr bool is_faster_in_a_loop = Gpu::architecture.is_nvidia() &&
                                              !Physics::Domain::has_kinds_of_mesh &&
                                              Physics::slots == 1 && Sizes::points != 7;
};

// As templates on the plan, these are searched for once, however many kernels have that plan. They
// are two because clang limits the steps of each constant.
template <ComponentPlan plan>
inline constexpr ColumnTile component_tile = plan.tile_for_values();

template <ComponentPlan plan>
inline constexpr ComponentLayout component_layout = plan.layout(component_tile<plan>);

/// A thread has a column of one component. `plan` is the vendor whose budget it is planned for.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind Mesh, Vendor plan>
struct ComponentEvaluator : ListedCells<Gpu, Physics, Sizes, variant> {
  using Listed = ListedCells<Gpu, Physics, Sizes, variant>;
  using Listed::Listed;

  template <class Kernel, class Team>
  using Sweep = ComponentSweep<Kernel, Team>;

  static constexpr ComponentLayout layout = component_layout<ComponentPlan{
      Listed::plan_within(usual_shared_bytes), Listed::Fields::any_has_value_and_last_derivative(),
      BlockBudget::of(plan, Gpu::architecture)}>;

  static constexpr MeshKind mesh = Mesh;
  static constexpr const char* manner =
      layout.band < Sizes::points ? ", by component and in bands" : ", by component";
  static constexpr bool can_be_compiled = layout.items > 0;
  static constexpr int threads = layout.threads;
  static constexpr int fixed_scratch_size = layout.scratch_size;

  /// A thread needs registers for the scalars of one point, and for what of its column is outside
  /// the band. With any more, too few are resident: a few spills cost less. An input beyond the
  /// outputs is usually the state of a Jacobian, whose physics is heavy.
  static constexpr int registers =
      larger(72, 36 + 2 * (Physics::In::planes + Physics::Out::planes)) +
      4 * (Sizes::points - layout.band) + (Physics::In::slots > Physics::Out::slots ? 48 : 0) +
      (mesh == MeshKind::quadratic ? 48 : 0);
  static constexpr int min_teams = Listed::teams_with(
      round_up(threads, Gpu::architecture.wave) * registers, threads, fixed_scratch_size);

  static constexpr int team_items = layout.items;
  SUMFACT_INLINE static constexpr int items() { return team_items; }
};

/// A thread has a slice of an element. A block is one wave, whose barriers cost next to nothing.
template <class Gpu, class Physics, class Sizes, ColumnVariant variant, MeshKind Mesh>
struct SliceEvaluator : ListedCells<Gpu, Physics, Sizes, variant> {
  using Listed = ListedCells<Gpu, Physics, Sizes, variant>;
  using Listed::Listed;

  template <class Kernel, class Team>
  using Sweep = SliceSweep<Kernel, Team>;

  /// What a thread holds of one part.
  static constexpr int entries = Physics::slots * Sizes::points * Sizes::points;

  static constexpr MeshKind mesh = Mesh;
  static constexpr const char* manner = ", in slices";
  static constexpr bool can_be_compiled = true;
  static constexpr int team_items = Gpu::architecture.wave / Sizes::points;
  static constexpr int threads = team_items * Sizes::points;

  /// From one entry of a slice to the next in LDS. Being odd, it keeps lines from bank conflicts.
  static constexpr int row = Gpu::architecture.wave + 1;
  static constexpr int fixed_scratch_size = entries * row;

  /// These measured best on an H200.
  static constexpr int registers = mesh == MeshKind::affine ? 16 + 7 * entries : 168;
  static constexpr int min_teams =
      Listed::teams_with(Gpu::architecture.wave * registers, threads, fixed_scratch_size);

  SUMFACT_INLINE static constexpr int items() { return team_items; }
};

}  // namespace sumfact::hip::detail
