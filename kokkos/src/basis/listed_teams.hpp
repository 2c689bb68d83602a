// Instantiates the team kernels of one listed shape. Only the generated sources include this.
#pragma once

#include "basis/team_launch.hpp"

namespace sumfact::detail {

template <class Listed, Op op, Order order>
struct Planned {
  using Scalar = typename Listed::Scalar;
  static constexpr Shape shape = Listed::shape;
  static constexpr TeamStyle style = listed_style<ListedSpace>;
  static constexpr TeamPlan plan = plan_team(style, shape, sizeof(Scalar), op, order);
  static constexpr bool exact_team = style.host_threads == 0;
};

template <class Listed, Op op, Order order>
void launch_listed(const TeamLaunch<typename Listed::Scalar, ListedSpace>& launch,
                   const ListedSpace& exec, const std::string& label,
                   const Batch<typename Listed::Scalar>& batch) {
  FixedSizes<Planned<Listed, op, order>> sizes{};
  sizes.tables.set(launch.host_tables, launch.device_tables);
  launch.run(sizes, exec, label, batch);
}

template <class Listed, Op op>
void instantiate_verb(TeamFunctions<typename Listed::Scalar, ListedSpace>& listed) {
  if constexpr (!Listed::shape.copies(op)) {
    listed.functions[index_of(Order::entries)][index_of(op)] =
        launch_listed<Listed, op, Order::entries>;
    listed.functions[index_of(Order::items)][index_of(op)] =
        launch_listed<Listed, op, Order::items>;
  }
}

template <class Listed>
void register_shape([[maybe_unused]] TeamRegistry& registry) {
  // A longer line does not fit in registers, so constants would gain nothing.
  if constexpr (Listed::shape.longest_line() <= max_axis_size) {
    TeamFunctions<typename Listed::Scalar, ListedSpace> listed;
    instantiate_verb<Listed, Op::interp>(listed);
    instantiate_verb<Listed, Op::grad>(listed);
    instantiate_verb<Listed, Op::interp_transpose>(listed);
    instantiate_verb<Listed, Op::grad_transpose>(listed);
    registry.add(Listed::shape, listed);
  }
}

}  // namespace sumfact::detail
