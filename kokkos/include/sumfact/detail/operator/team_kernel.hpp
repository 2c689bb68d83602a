// An operator for any basis and any team. A team takes one element at a time, and runs the verbs of
// an Evaluator on it.
#pragma once

#include <sumfact/detail/basis/element_tiles.hpp>
#include <sumfact/detail/operator/engine.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Physics, class Access>
struct OperatorTeamKernel {
  using Scalar = typename Physics::Scalar;
  using In = typename Physics::In;
  using Out = typename Physics::Out;

  static constexpr int dim = Physics::dim;

  DeviceTables<Scalar> tables;
  Physics physics;
  Access access;
  OperatorTeams teams;
  int elements;

  /// Scratch memory holds the nodes, the work array, and (component, part, point).
  template <TeamLike Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr int parts = In::gradients || Out::gradients ? 1 + dim : 1;
    const Shape shape = shape_with<dim, AnySizes>(tables);
    const int points = shape.num_points();
    auto* const u = team_scratch<Scalar>(team, teams.scratch_level, teams.scratch_size);
    Scalar* const work = u + shape.num_nodes();
    Scalar* const at_points = work + shape.work_offset(dim);
    const auto tile = [&](int c, int part) { return at_points + (c * parts + part) * points; };
    const auto nodes = Kokkos::TeamThreadRange(team, shape.num_nodes());

    for (Index next = team.league_rank(); next < elements; next += team.league_size()) {
      const auto e = static_cast<int>(next);
      for (int c = 0; c < In::components; ++c) {
        Kokkos::parallel_for(nodes,
                             [&](int n) { u[n] = access.read(e, c, n, access.locate(e, n)); });
        if constexpr (In::values) {
          sweep_element<Op::interp, dim, AnySizes>(team, tables, u, tile(c, 0), work);
        }
        if constexpr (In::gradients) {
          sweep_element<Op::grad, dim, AnySizes>(team, tables, u, tile(c, 1), work);
        }
      }
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, points), [&](int q) {
        physics(e, q, [&](int c, int part) -> Scalar& { return tile(c, part)[q]; });
      });
      for (int c = 0; c < Out::components; ++c) {
        if constexpr (Out::values) {
          sweep_element<Op::interp_transpose, dim, AnySizes>(team, tables, tile(c, 0), u, work);
        }
        if constexpr (Out::gradients) {
          sweep_element<Op::grad_transpose, dim, AnySizes>(
              team, tables, tile(c, 1), u, work, Out::values ? Update::add : Update::overwrite);
        }
        // A node goes to the same thread in the next gather, so no barrier need follow.
        Kokkos::parallel_for(nodes, [&](int n) {
          access.with_writer([&](const auto& write) { write(e, c, n, access.locate(e, n), u[n]); });
        });
      }
    }
  }
};

template <class Exec, class Physics, class Access>
void launch_operator_teams(const Exec& exec, const OperatorWork<Physics, Access>& work) {
  const OperatorTeams teams = work.basis.teams_for(Physics::signature);
  launch_league<OperatorTeams::most_threads>(
      exec, work.basis.label(),
      {smaller(work.elements, teams.most_teams), teams.threads, teams.scratch_level,
       teams.scratch_size * sizeof(typename Physics::Scalar)},
      OperatorTeamKernel<Physics, Access>{work.basis.tables(), work.physics, work.access, teams,
                                          work.elements});
}

}  // namespace sumfact::detail
