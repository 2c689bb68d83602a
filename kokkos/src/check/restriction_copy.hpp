// Brings a restriction to the host, for the checks.
#pragma once

#include <sumfact/detail/check/reference_restriction.hpp>

#include "restriction/impl.hpp"

namespace sumfact::detail {

template <class Exec>
ReferenceRestriction reference_copy(const Exec& exec, const RestrictionImpl<Exec>& restriction) {
  return {restriction.unknowns, restriction.nodes, restriction.indices_on_host(exec),
          to_host(exec, restriction.signs)};
}

}  // namespace sumfact::detail
