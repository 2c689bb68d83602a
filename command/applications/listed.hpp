// What the sources of operators.hpp share.
#pragma once

#include "operators.hpp"
#include "physics.hpp"

namespace sumfact::command {

/// A field of one of `listed_degrees`, or `Lower` than that.
template <class Point, int Lower = 0, class AnyBasis>
auto listed(const AnyBasis& basis, const Restriction<>& restriction) {
  return field<Point, Sizes<2 - Lower, 3>, Sizes<3 - Lower, 4>, Sizes<5 - Lower, 6>,
               Sizes<8 - Lower, 9>>(basis, restriction);
}

template <class Physics, class Domain, class In, class Out>
Operator<double> make_with([[maybe_unused]] Plan plan, const Domain& domain, const In& in,
                           const Out& out) {
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
  if (plan == Plan::other) {
    return make_operator(Exec(), domain, in, out, detail::WithPlan<other_vendor, Physics>{});
  }
#endif
  return make_operator(Exec(), domain, in, out, Physics{});
}

}  // namespace sumfact::command
