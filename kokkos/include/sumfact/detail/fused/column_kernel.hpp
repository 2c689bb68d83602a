// Launches column_sweep.hpp on a GPU.
#pragma once

#include <sumfact/detail/fused/basis.hpp>
#include <sumfact/detail/fused/column_sweep.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Exec, class Physics, class Size, bool Collocated>
struct PlannedColumns {
  using Scalar = typename Physics::Scalar;

  static constexpr ColumnPlan plan{Physics::signature, Size::nodes,    Size::points,
                                   Collocated,         sizeof(Scalar), is_nvidia<Exec> ? 32 : 64};

  /// Inline tables leave a kilobyte of the kernel's arguments to the user's functors.
  using Tables = PackedTables<Scalar, plan.table_size(),
                              is_nvidia<Exec> && plan.table_size() * sizeof(Scalar) <= 2816>;
};

template <class Planned, class Physics, class Access>
struct ColumnKernel {
  using Scalar = typename Physics::Scalar;
  using Tables = typename Planned::Tables;

  static constexpr int items = Planned::plan.items();
  static constexpr int threads = Planned::plan.threads();
  static constexpr int scratch_size = larger(1, Planned::plan.scratch_size());

  /// Left to itself, nvcc saves registers by loading the physics' data one point at a time. Told
  /// that only this many teams need be resident, it loads ahead, and 96 registers measure best.
  /// Kokkos refuses a launch unless they can be resident, so they fit the smallest GPUs' 64 KB.
  static constexpr int residents =
      larger(1, smaller<int>(65536 / 96 / round_up(threads, 64),
                             65536 / (scratch_size * sizeof(Scalar) + 8 * threads + 1100)));

  Tables tables;
  Physics physics;
  Access access;
  ElementData data;
  int first;
  int elements;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int element = first + team.league_rank() * items;
    // More threads hide the latency of memory by themselves.
    if (residents * threads < 350 && team.team_rank() == 0) {
      fetch_ahead(element);
    }
    ColumnSweep<Planned, Team, Tables, Physics, Access>(
        team, tables, physics, access, assume_shared(team_scratch<Scalar>(team, 0, scratch_size)))
        .run(element, elements - element);
  }

  /// Into the second level of cache, while the team gathers and interpolates.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int element) const {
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

template <class Planned, class Scalar, class Exec, class Physics, class Access>
void launch_columns(const Exec& exec, const FusedBasis<Scalar, Exec>& basis, int elements,
                    const Physics& physics, const Access& access, const ElementData& data) {
  using Kernel = ColumnKernel<Planned, Physics, Access>;
  Kernel kernel{{}, physics, access, data, 0, elements};
  kernel.tables.set(basis.folded().data(), basis.folded_on_device());
  for (Index first = 0; first < elements; first += max_grid_blocks * Kernel::items) {
    kernel.first = static_cast<int>(first);
    const Index teams = smaller(divide_up<Index>(elements - first, Kernel::items), max_grid_blocks);
    Kokkos::parallel_for(
        basis.label(),
        light_policy<
            Exec, Kokkos::LaunchBounds<Kernel::threads, is_nvidia<Exec> ? Kernel::residents : 0>>(
            exec, static_cast<int>(teams), Kernel::threads, 0,
            Kernel::scratch_size * sizeof(Scalar)),
        kernel);
  }
}

}  // namespace sumfact::detail
