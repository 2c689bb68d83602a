// Instantiates the team kernels of one shape in SUMFACT_SHAPES, and adds them to the registry. Only
// the sources that CMake generates include this file.
#pragma once

#include "basis/team_launch.hpp"

namespace sumfact::detail {

/// The compile-time plan for one verb of a listed shape, as FixedSizes takes it. `Listed` gives
/// `Scalar` and `shape`.
template <class Listed, Op op, Order order>
struct Planned {
  using Scalar = typename Listed::Scalar;
  static constexpr Shape shape = Listed::shape;
  static constexpr TeamStyle style = listed_style<ListedSpace>;
  static constexpr TeamPlan plan = plan_team(style, shape, sizeof(Scalar), op, order);
  static constexpr bool exact_team =
      style.host_threads == 0;  // A GPU grants the team size that was planned.
};

/// The TeamLaunch::Function of a kernel that is specialized for a listed shape.
template <class Listed, Op op, Order order>
void launch_listed(const TeamLaunch<typename Listed::Scalar, ListedSpace>& launch,
                   const ListedSpace& exec, const std::string& label,
                   const Batch<typename Listed::Scalar>& batch) {
  FixedSizes<Planned<Listed, op, order>> sizes{};
  sizes.tables.set(launch.host_tables, launch.device_tables);
  launch.run(sizes, exec, label, batch);
}

/// Instantiates the kernels of one verb for both orders, unless the verb only copies.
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
  // A longer line does not fit in registers, so constant sizes would gain nothing. Such a shape is
  // left to the kernel with run-time sizes.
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
