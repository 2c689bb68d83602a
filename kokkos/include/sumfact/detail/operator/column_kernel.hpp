// An operator on a GPU, for sizes that the user has listed. column_sweep.hpp does the work.
#pragma once

#include <type_traits>

#include <sumfact/detail/kernels/operator/column_sweep.hpp>
#include <sumfact/detail/operator/engine.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Exec, class Physics, class Size, bool Collocated>
struct PlannedColumns {
  using Scalar = typename Physics::Scalar;

  static constexpr ColumnPlan plan{Physics::signature, Size::nodes,    Size::points,
                                   Collocated,         sizeof(Scalar), is_nvidia<Exec> ? 32 : 64};

  /// Tables go in the kernel's arguments only if they leave this much to the user's functors.
  static constexpr int user_argument_bytes = 1024;

  using Tables = PackedTables<Scalar, plan.table_size(),
                              is_nvidia<Exec> && plan.table_size() * sizeof(Scalar) <=
                                                     max_functor_bytes - user_argument_bytes>;
};

/// The teams that nvcc is told must be resident on an SM at once.
///
/// Left to itself, nvcc saves registers by loading the physics' data one point at a time. Told that
/// only this many teams need be resident, it takes more registers and loads ahead. Kokkos refuses a
/// launch unless they really can be resident, so they must fit the smallest GPU's shared memory.
constexpr int min_column_teams(int threads, int scratch_bytes) {
  constexpr int sm_registers = 64 * 1024;
  constexpr int thread_registers = 96;  // This measured best on an H100.
  constexpr int thread_granule = 64;    // Registers are handed out to pairs of warps.
  constexpr int least_sm_shared_bytes = 64 * 1024;
  constexpr int reserved_team_bytes = 1100;  // CUDA keeps 1 KB of each team's, and Kokkos a little.
  const int team_bytes =
      scratch_bytes + ColumnPlan::kokkos_bytes_per_thread * threads + reserved_team_bytes;
  return larger(1, smaller(sm_registers / thread_registers / round_up(threads, thread_granule),
                           least_sm_shared_bytes / team_bytes));
}

template <class Planned, class Physics, class Access>
struct ColumnKernel {
  using Scalar = typename Physics::Scalar;
  using Tables = typename Planned::Tables;

  static constexpr int items = Planned::plan.items();
  static constexpr int threads = Planned::plan.threads();
  static constexpr int scratch_size = larger(1, Planned::plan.scratch_size());
  static constexpr int min_teams = min_column_teams(threads, scratch_size * sizeof(Scalar));

  /// This many resident threads hide the latency of memory by themselves, and need no prefetch.
  static constexpr int threads_that_hide_latency = 350;

  Tables tables;
  Physics physics;
  Access access;
  ElementData data;
  int first;  ///< The element that this launch starts at.
  int elements;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int element = first + team.league_rank() * items;
    if (min_teams * threads < threads_that_hide_latency && team.team_rank() == 0) {
      prefetch(element);
    }
    ColumnSweep<Planned, Team, Tables, Physics, Access>(
        team, tables, physics, access, assume_shared(team_scratch<Scalar>(team, 0, scratch_size)))
        .run(element, elements - element);
  }

  /// Brings the physics' data into the second level of cache while the team gathers and
  /// interpolates.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int element) const {
    SUMFACT_UNROLL
    for (int k = 0; k < ElementData::capacity; ++k) {
      const ElementData::Runs& runs = data.arrays[k];
      if (k < data.count && runs.step == runs.bytes) {
        fetch_range(runs.first + element * runs.step,
                    smaller(items, elements - element) * runs.bytes);
      }
    }
  }
};

template <class Planned, class Exec, class Physics, class Access>
void launch_columns(const Exec& exec, const OperatorWork<Physics, Access>& work) {
  using Kernel = ColumnKernel<Planned, Physics, Access>;
  Kernel kernel{{}, work.physics, work.access, work.data, 0, work.elements};
  kernel.tables.set(work.basis.column_tables().data(), work.basis.column_tables_on_device());
  for (Index first = 0; first < work.elements; first += max_grid_blocks * Kernel::items) {
    kernel.first = static_cast<int>(first);
    const Index teams =
        smaller(divide_up<Index>(work.elements - first, Kernel::items), max_grid_blocks);
    launch_league<Kernel::threads, (is_nvidia<Exec> ? Kernel::min_teams : 0)>(
        exec, work.basis.label(),
        LeagueSizes{static_cast<int>(teams), Kernel::threads, 0,
                    Kernel::scratch_size * sizeof(typename Physics::Scalar)},
        kernel);
  }
}

template <class Exec, class Physics, class Access, class Size>
OperatorEngine<Exec, Physics, Access> column_engine(
    [[maybe_unused]] const OperatorBasis<typename Physics::Scalar>& basis) {
  if constexpr (!is_host<Exec> && !std::is_same_v<Size, AnySizes>) {
    using Usual = PlannedColumns<Exec, Physics, Size, false>;
    if constexpr (Usual::plan.fits()) {
      using Collocated = PlannedColumns<Exec, Physics, Size, Size::nodes == Size::points>;
      const Shape& shape = basis.shape();
      if (!basis.column_tables().empty() && shape.nodes[0] == Size::nodes &&
          shape.points[0] == Size::points) {
        return {shape.collocated ? &launch_columns<Collocated, Exec, Physics, Access>
                                 : &launch_columns<Usual, Exec, Physics, Access>,
                OperatorKernel::columns,
                shape.collocated ? Collocated::plan.items() : Usual::plan.items()};
      }
    }
  }
  return {};
}

}  // namespace sumfact::detail
