// Instantiates the team kernels of one listed shape. Only the generated sources include this.
#pragma once

#include "portable/team_launch.hpp"

namespace sumfact::detail {

template <class Listed, class Exec, Op op, Order order>
struct Planned {
  using Scalar = typename Listed::Scalar;
  static constexpr Shape shape = Listed::shape;
  static constexpr TeamStyle style = style_of<Exec>;
  static constexpr TeamPlan plan = plan_team(style, shape, sizeof(Scalar), op, order);
  static constexpr bool exact_team = !is_host<Exec>;
};

template <class Listed, class Exec, Op op, Order order>
void launch_listed(const TeamLaunch<typename Listed::Scalar, Exec>& launch, const Exec& exec,
                   const std::string& label, const Batch<typename Listed::Scalar>& batch) {
  using Sizes = FixedSizes<Planned<Listed, Exec, op, order>>;
  Sizes sizes{};
  sizes.tables.set(launch.host_tables, launch.device_tables);
  launch.run(sizes, exec, label, batch);
}

template <class Listed, class Exec, Op op>
void enlist_verb(TeamFunctions<typename Listed::Scalar, Exec>& listed) {
  if constexpr (!Listed::shape.copies(op)) {
    listed.functions[index_of(Order::entries)][index_of(op)] =
        launch_listed<Listed, Exec, op, team_order<Exec>(Order::entries)>;
    listed.functions[index_of(Order::items)][index_of(op)] =
        launch_listed<Listed, Exec, op, Order::items>;
  }
}

template <class Listed, class Exec>
void enlist_on([[maybe_unused]] std::vector<Listing>& listings) {
  // Hosts get their speed from simd/. A longer line does not fit in registers, so constants would
  // gain nothing.
  if constexpr (style_of<Exec>.gpu() && Listed::shape.longest_line() <= max_axis_size) {
    TeamFunctions<typename Listed::Scalar, Exec> listed;
    enlist_verb<Listed, Exec, Op::interp>(listed);
    enlist_verb<Listed, Exec, Op::grad>(listed);
    enlist_verb<Listed, Exec, Op::interp_transpose>(listed);
    enlist_verb<Listed, Exec, Op::grad_transpose>(listed);
    listings.push_back({Listed::shape, listed});
  }
}

template <class Listed>
void enlist(std::vector<Listing>& listings) {
#define SUMFACT_ENLIST(Exec) enlist_on<Listed, Exec>(listings);
  SUMFACT_FOR_EACH_SPACE(SUMFACT_ENLIST)
#undef SUMFACT_ENLIST
}

}  // namespace sumfact::detail
