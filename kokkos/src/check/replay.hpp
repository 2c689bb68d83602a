// Runs a recorded call on the kernels of a basis.
#pragma once

#include <sumfact/detail/check/oracle.hpp>

#include "host_copy.hpp"
#include "points/verbs.hpp"

namespace sumfact::detail {

/// Names a kernel in a Finding.
template <class Scalar, class Exec>
std::string source_of(const BasisImpl<Scalar, Exec>& basis, const Call& call, Order order) {
  const Description ran = call.sites == Sites::quadrature ? basis.describe(call.op, order)
                                                          : basis.at_points()->describe(call.op);
  return text(ran.path, ": ", ran.kernel);
}

/// Repeats a call on new arrays, in LayoutRight for Order::entries and else in LayoutLeft. Fences
/// `exec`.
template <class Scalar, class Exec>
Result replay(const Exec& exec, const BasisImpl<Scalar, Exec>& basis, const Call& given,
              Order order) {
  const Call call = renumbered(given);
  ByRole<Kokkos::View<Scalar*, typename Exec::memory_space>> views;
  ByRole<Array<const Scalar>> arrays;
  for (const Role role : roles) {
    if (call.has(role)) {
      const Arranged<Scalar> arranged(call, role, order);
      views[role] =
          to_device(exec, call.writes(role) ? "sumfact::check::output" : "sumfact::check::input",
                    arranged.scalars);
      arrays[role] = {views[role].data(), arranged.layout};
    }
  }

  if (call.sites == Sites::quadrature) {
    const Role at_points = differentiates(call.op) ? Role::gradients : Role::values;
    const Role out = call.writes(Role::nodes) ? Role::nodes : at_points;
    basis.apply(exec, call.op, arrays[out == Role::nodes ? at_points : Role::nodes],
                {views[out].data(), arrays[out].layout}, call.update);
  } else {
    const auto bounds = to_device(exec, "sumfact::check::input", bounds_of(call));
    const PointSet<Scalar, Exec> at(exec, arrays[Role::x], nullptr, integers_of<Exec>(bounds));
    basis.at_points()->apply(exec, call.op, at,
                             {arrays[Role::nodes], arrays[Role::values], arrays[Role::gradients]},
                             call.update);
    fence(exec, "sumfact::check");
  }

  Result result{source_of(basis, call, order)};
  for (const Role role : roles) {
    if (call.writes(role)) {
      const std::vector<Scalar> scalars = to_host(exec, views[role]);
      const Array<const Scalar> written{scalars.data(), arrays[role].layout};
      result.entries[role] = read(call, role, written);
      result.stray = result.stray ? result.stray : find_stray(call, role, written);
    }
  }
  return result;
}

}  // namespace sumfact::detail
