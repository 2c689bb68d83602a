// Instantiates the kernels at points of one listed shape. Only the generated sources include this.
#pragma once

#include "portable/point_launch.hpp"

namespace sumfact::detail::points {

template <class Listed, class Exec>
struct ListedMaker {
  using Scalar = typename Listed::Scalar;

  static constexpr bool inline_tables =
      style_of<Exec>.inline_tables &&
      fits_in_arguments(Listed::shape, Flow::forward, sizeof(Scalar));
  using Functions = FixedFunctions<Listed, inline_tables>;

  static Functions make(const PointTables<Scalar>& tables) {
    Functions functions{};
    functions.tables.set(tables.entries.data(), tables.on_device);
    return functions;
  }
};

template <class Listed>
void enlist([[maybe_unused]] std::vector<Listing>& listings) {
  if constexpr (Listed::shape.longest_line() <= longest_fixed_line) {
#define SUMFACT_ENLIST(Exec) \
  listings.push_back(        \
      {Listed::shape,        \
       PointFunctions<typename Listed::Scalar, Exec>::template of<ListedMaker<Listed, Exec>>()});
    SUMFACT_FOR_EACH_SPACE(SUMFACT_ENLIST)
#undef SUMFACT_ENLIST
  }
}

}  // namespace sumfact::detail::points
