// An operator for any basis and any team, on an Evaluator.
#pragma once

#include <sumfact/detail/fused/basis.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/evaluator.hpp>

namespace sumfact::detail {

template <class Physics, class Access>
struct EvaluatorKernel {
  using Scalar = typename Physics::Scalar;
  using In = typename Physics::In;
  using Out = typename Physics::Out;

  Evaluator<Scalar, Physics::dim> basis;
  Physics physics;
  Access access;
  TileLaunch launch;
  int elements;

  /// Scratch memory holds the nodes, the work tile, and (component, part, point).
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr int parts = In::gradients || Out::gradients ? 1 + Physics::dim : 1;
    const int points = basis.num_points();
    auto* const u = team_scratch<Scalar>(team, launch.scratch_level, launch.scratch_size);
    Scalar* const work = u + basis.num_nodes();
    const auto tile = [&](int c, int part) {
      return work + basis.work_size() + (c * parts + part) * points;
    };
    const auto nodes = Kokkos::TeamThreadRange(team, basis.num_nodes());

    for (Index next = team.league_rank(); next < elements; next += team.league_size()) {
      const auto e = static_cast<int>(next);
      for (int c = 0; c < In::components; ++c) {
        Kokkos::parallel_for(nodes,
                             [&](int n) { u[n] = access.read(e, c, n, access.locate(e, n)); });
        if constexpr (In::values) {
          basis.interp(team, u, tile(c, 0), work);
        }
        if constexpr (In::gradients) {
          basis.grad(team, u, tile(c, 1), work);
        }
      }
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, points), [&](int q) {
        physics(e, q, [&](int c, int part) -> Scalar& { return tile(c, part)[q]; });
      });
      for (int c = 0; c < Out::components; ++c) {
        if constexpr (Out::values) {
          basis.interp_transpose(team, tile(c, 0), u, work);
        }
        if constexpr (Out::gradients) {
          basis.grad_transpose(team, tile(c, 1), u, work,
                               Out::values ? Update::add : Update::overwrite);
        }
        // A node goes to the same thread in the next gather, so no barrier need follow.
        Kokkos::parallel_for(nodes, [&](int n) {
          access.deliver([&](const auto& write) { write(e, c, n, access.locate(e, n), u[n]); });
        });
      }
    }
  }
};

template <class Scalar, class Exec, class Physics, class Access>
void launch_teams(const Exec& exec, const TensorBasis<Scalar, Exec>& basis, int elements,
                  const Physics& physics, const Access& access) {
  const auto& fused = fused_of(basis);
  const TileLaunch launch = fused.tile_launch(Physics::signature);
  Kokkos::parallel_for(fused.label(),
                       light_policy<Exec, Kokkos::LaunchBounds<TileLaunch::most_threads>>(
                           exec, smaller(elements, launch.most_teams), launch.threads,
                           launch.scratch_level, launch.scratch_size * sizeof(Scalar)),
                       EvaluatorKernel<Physics, Access>{Evaluator<Scalar, Physics::dim>(basis),
                                                        physics, access, launch, elements});
}

}  // namespace sumfact::detail
