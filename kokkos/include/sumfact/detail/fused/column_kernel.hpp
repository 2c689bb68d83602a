// Launches column_sweep.hpp on a GPU.
#pragma once

#include <sumfact/detail/fused/basis.hpp>
#include <sumfact/detail/fused/column_sweep.hpp>
#include <sumfact/detail/spaces.hpp>

#ifndef X_REGS
#define X_REGS 0
#endif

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

  Tables tables;
  Physics physics;
  Access access;
  ElementData data;
  int first;
  int elements;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int element = first + team.league_rank() * items;
#ifndef X_NOFETCH
    fetch_ahead(team.team_rank(), element);
#endif
    ColumnSweep<Planned, Team, Tables, Physics, Access>(
        team, tables, physics, access, assume_shared(team_scratch<Scalar>(team, 0, scratch_size)))
        .run(element, elements - element);
  }

  /// Into the second level of cache, while the team gathers and interpolates.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead([[maybe_unused]] int rank, [[maybe_unused]] int element) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (rank == 0) {
      SUMFACT_UNROLL
      for (int k = 0; k < ElementData::capacity - 1; ++k) {
        const ElementData::Runs& runs = data.arrays[k];
        if (k < data.count && runs.step == runs.bytes) {
          // The instruction takes whole blocks of 16 bytes.
          const Index begin = reinterpret_cast<Index>(runs.first) + element * runs.step;
          const Index end = begin + smaller(items, elements - element) * runs.bytes;
          const Index start = (begin + 15) & ~Index{15};
          const int bytes = static_cast<int>((end & ~Index{15}) - start);
          if (bytes > 0) {
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes));
          }
        }
      }
    }
#endif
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
    Kokkos::parallel_for(basis.label(),
                         light_policy<Exec, Kokkos::LaunchBounds<Kernel::threads, X_REGS ? 65536 / (X_REGS ? X_REGS : 1) / round_up(Kernel::threads, 32) : 0>>(
                             exec, static_cast<int>(teams), Kernel::threads, 0,
                             Kernel::scratch_size * sizeof(Scalar)),
                         kernel);
  }
}

}  // namespace sumfact::detail
