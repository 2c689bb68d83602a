// An operator on tensor bases on a GPU, for sizes that the user has listed. column_sweep.hpp does
// the work.
#pragma once

#include <sumfact/detail/kernels/operator/column_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

/// `Sizes` is a FieldSizes. If the kernel `Collocates`, B is the identity for each field that has
/// as many nodes as points.
template <class Exec, class Physics, class Sizes, bool Collocates>
inline constexpr ColumnPlan column_plan{Physics::dim,
                                        Physics::slots,
                                        Physics::gradients,
                                        Sizes::most_nodes,
                                        Sizes::points,
                                        Collocates&& Sizes::all_square,
                                        sizeof(typename Physics::Scalar),
                                        wave_of<Exec>};

template <class Exec, class PhysicsType, class Access, class SizesType, bool Collocates>
struct ColumnKernel {
  using Physics = PhysicsType;
  using Sizes = SizesType;
  using Scalar = typename Physics::Scalar;

  static constexpr bool collocates = Collocates;
  static constexpr ColumnPlan plan = column_plan<Exec, Physics, Sizes, Collocates>;
  static constexpr int items = plan.items();
  static constexpr int threads = plan.threads();
  static constexpr int scratch_size = larger(1, plan.scratch_size());

  /// Left to itself, nvcc saves registers by loading the physics' data one point at a time. Told
  /// that only so many teams need be resident, it takes more registers and loads ahead. This number
  /// of them measured best on an H100, which hands them out to pairs of warps.
  static constexpr int thread_registers = 96;
  static constexpr int resident_teams =
      teams_that_fit(sm_registers / thread_registers / round_up(threads, 2 * nvidia_style.wave),
                     threads, scratch_size * sizeof(Scalar), least_sm_shared_bytes);
  static constexpr int min_teams = is_nvidia<Exec> ? resident_teams : 1;
  static constexpr bool is_faster_in_a_loop = is_nvidia<Exec>;
  static constexpr int table_size = ColumnTables::capacity(Sizes::points);

  /// This many resident threads hide the latency of memory by themselves, and need no prefetch.
  static constexpr int threads_that_hide_latency = 350;

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    for (int k = 0; k < Sizes::count; ++k) {
      const OperatorBasis<Scalar>& basis = *form.bases()[k];
      const int p = Sizes::nodes_of(k);
      if (!basis.suits_columns() || basis.shape.nodes[0] != p ||
          basis.shape.points[0] != Sizes::points ||
          basis.shape.collocated != (Collocates && p == Sizes::points)) {
        return {};
      }
    }
    return {OperatorKernel::columns, items};
  }

  ColumnKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& accessor)
      : physics(given),
        domain(form.maps),
        access(accessor),
        data(form.data),
        elements(form.elements) {
    for (int k = 0; k < Sizes::count; ++k) {
      const Flow flow = k < Physics::In::count ? Flow::forward : Flow::transposed;
      const MirroredTable<Scalar>& table = form.bases()[k]->columns[index_of(flow)];
      tables[k].set(table.on_host.data(), table.on_device);
    }
  }

  static int elements_of_a_team() { return items; }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    const int element = number * items;
    const int count = smaller(items, elements - element);
    if (resident_teams * threads < threads_that_hide_latency && team.team_rank() == 0) {
      fetch_elements(data, element, count);  // It arrives while the team gathers and interpolates.
    }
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

template <Path path, class Exec, class Physics, class Access, class Sizes, bool Collocates = false>
OperatorEngine<Exec, Physics, Access> column_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form) {
  OperatorEngine<Exec, Physics, Access> engine;
  if constexpr (Sizes::complete) {
    if constexpr (column_plan<Exec, Physics, Sizes, Collocates>.fits()) {
      using Kernel = ColumnKernel<Exec, Physics, Access, Sizes, Collocates>;
      engine = KernelEngine<path, Exec, Kernel, Physics, Access>::offer(form);
    }
    if constexpr (Sizes::any_square && !Collocates) {
      engine = engine ? engine : column_engine<path, Exec, Physics, Access, Sizes, true>(form);
    }
  }
  return engine;
}

}  // namespace sumfact::detail
