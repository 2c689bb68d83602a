// An operator with one input and one output on a tensor basis of any size, for any team. A team
// takes one element at a time, and runs the verbs of an Evaluator on it.
#pragma once

#include <sumfact/detail/basis/element_tiles.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/operator/launch.hpp>

namespace sumfact::detail {

template <class Physics, class Access>
struct OperatorTeamKernel {
  using Scalar = typename Physics::Scalar;

  static constexpr int dim = Physics::dim;
  static constexpr Quantities input = Physics::signature.in.fields[0];
  static constexpr Quantities output = Physics::signature.out.fields[0];

  DeviceTables<Scalar> tables;
  Physics physics;
  Access access;
  OperatorTeams teams;
  int elements;

  /// Scratch memory holds the nodes, the work array, and (component, part, point).
  template <TeamLike Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr Quantities in = input;
    constexpr Quantities out = output;
    constexpr int parts = Physics::gradients ? 1 + dim : 1;
    const Shape shape = shape_with<dim, AnySizes>(tables);
    const int points = shape.num_points();
    auto* const u = team_scratch<Scalar>(team, teams.scratch_level, teams.scratch_size);
    Scalar* const work = u + shape.num_nodes();
    Scalar* const at_points = work + shape.work_offset(dim);
    const auto tile = [&](int c, int part) { return at_points + (c * parts + part) * points; };
    const auto nodes = Kokkos::TeamThreadRange(team, shape.num_nodes());

    for (Index next = team.league_rank(); next < elements; next += team.league_size()) {
      const auto e = static_cast<int>(next);
      for (int c = 0; c < in.components; ++c) {
        Kokkos::parallel_for(nodes, [&](int n) {
          const auto& x = access.in[0];
          u[n] = x.oriented(e, c, n, x.read(e, c, n, x.locate(e, n)));
        });
        if constexpr (in.values) {
          sweep_element<Op::interp, dim, AnySizes>(team, tables, u, tile(c, 0), work);
        }
        if constexpr (in.gradients) {
          sweep_element<Op::grad, dim, AnySizes>(team, tables, u, tile(c, 1), work);
        }
      }
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, points), [&](int q) {
        const auto at = [&](PointEntry entry) -> Scalar& {
          return tile(entry.slot, entry.part)[q];
        };
        physics(Physics::Domain::element(e).at(q), at, at);
      });
      for (int c = 0; c < out.components; ++c) {
        if constexpr (out.values) {
          sweep_element<Op::interp_transpose, dim, AnySizes>(team, tables, tile(c, 0), u, work);
        }
        if constexpr (out.gradients) {
          sweep_element<Op::grad_transpose, dim, AnySizes>(
              team, tables, tile(c, 1), u, work, out.values ? Update::add : Update::overwrite);
        }
        // A node goes to the same thread in the next gather, so no barrier need follow.
        Kokkos::parallel_for(nodes, [&](int n) {
          const auto& y = access.out[0];
          y.with_writer([&](const auto& write) {
            write(e, c, n, y.locate(e, n), y.oriented(e, c, n, u[n]));
          });
        });
      }
    }
  }
};

template <class Exec, class Physics, class Access>
void launch_operator_teams(const Exec& exec, const OperatorForm<typename Physics::Scalar>& form,
                           const Physics& physics, const Access& access) {
  const OperatorTeams teams = form.teams();
  launch_league<OperatorTeams::most_threads>(
      exec, operator_label(),
      {smaller(form.elements, teams.most_teams), teams.threads, teams.scratch_level,
       teams.scratch_size * sizeof(typename Physics::Scalar)},
      OperatorTeamKernel<Physics, Access>{form.out(0).plain, physics, access, teams,
                                          form.elements});
}

}  // namespace sumfact::detail
