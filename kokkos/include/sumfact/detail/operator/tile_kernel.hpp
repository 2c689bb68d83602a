// An operator on tensor bases on a GPU, for sizes that the user has not listed, and on faces.
// tile_sweep.hpp does the work.
#pragma once

#include <algorithm>

#include <sumfact/detail/kernels/operator/tile_sweep.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

template <class Exec, class PhysicsType, class Access>
struct TileKernel {
  using Physics = PhysicsType;
  using Scalar = typename Physics::Scalar;

  static constexpr int subfields = Physics::In::subfields + Physics::Out::subfields;
  static constexpr int most_steps =
      smaller(most_tile_steps, subfields* most_steps_of_a_subfield(Physics::dim));
  static constexpr int threads = TilePlan<Scalar>::waves * wave_of<Exec>;
  static constexpr int fixed_scratch_size = 0;

  /// Each step waits for the last, so many teams must be resident. These leave a thread 72
  /// registers, the fewest in which a Laplacian does not spill. More planes crowd out teams anyway.
  static constexpr int min_teams = !is_nvidia<Exec> ? 1 : Physics::planes <= 4 ? 7 : 5;
  static constexpr bool is_faster_in_a_loop = false;

  static FusedInfo info(const OperatorForm<Scalar>& form) {
    const int items = form.tiles.layout.items;
    return items == 0 ? FusedInfo{} : FusedInfo{OperatorKernel::tiles, items};
  }

  TileKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& accessor)
      : layout(form.tiles.layout),
        physics(given),
        domain(form.maps()),
        access(accessor),
        data(form.data),
        elements(form.elements) {
    std::copy_n(form.tiles.steps.begin(), most_steps, steps);
    std::copy_n(form.tiles.nodal.begin(), subfields, nodal);
  }

  KOKKOS_FORCEINLINE_FUNCTION int scratch_size() const { return layout.scratch_size; }
  int elements_of_a_team() const { return layout.items; }

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int number, Scalar* scratch) const {
    const int element = number * layout.items;
    const int count = smaller(layout.items, elements - element);
    fetch_ahead<Physics>(team, domain, data, element, count);
    TileSweep<TileKernel, Team>(*this, team, scratch, element, count).run();
  }

  TileLayout layout;
  TileStep<Scalar> steps[most_steps];
  NodalTiles nodal[subfields];
  Physics physics;
  typename Physics::Domain domain;
  Access access;
  ElementData data;
  int elements;
};

template <Path path, class Exec, class Physics, class Access>
OperatorEngine<Exec, Physics, Access> tile_engine(
    const OperatorForm<typename Physics::Scalar>& form) {
  return KernelEngine<path, Exec, TileKernel<Exec, Physics, Access>, Physics, Access>::offer(form);
}

}  // namespace sumfact::detail
