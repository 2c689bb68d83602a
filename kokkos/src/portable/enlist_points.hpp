// Instantiates the kernels at points of one listed shape. Only the generated sources include this.
#pragma once

#include "portable/point_launch.hpp"

namespace sumfact::detail::points {

template <class Listed, class Exec>
void enlist_on([[maybe_unused]] std::vector<Listing>& listings) {
  using Scalar = typename Listed::Scalar;
  if constexpr (style_of<Exec>.gpu() && Listed::shape.longest_line() <= longest_fixed_line) {
    constexpr bool inline_tables = style_of<Exec>.inline_tables &&
                                   fits_in_arguments(Listed::shape, Flow::forward, sizeof(Scalar));
    listings.push_back(
        {Listed::shape,
         PointLaunches<Scalar, Exec>::template of<FixedFunctions<Listed, inline_tables>>()});
  }
}

template <class Listed>
void enlist(std::vector<Listing>& listings) {
#define SUMFACT_ENLIST(Exec) enlist_on<Listed, Exec>(listings);
  SUMFACT_FOR_EACH_SPACE(SUMFACT_ENLIST)
#undef SUMFACT_ENLIST
}

}  // namespace sumfact::detail::points
