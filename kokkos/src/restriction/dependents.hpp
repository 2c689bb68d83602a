// The dependent unknowns of a restriction, such as hanging nodes.
#pragma once

#include "restriction/device_rows.hpp"
#include "restriction/impl.hpp"

namespace sumfact::detail {

/// The rest of a RestrictionImpl takes a dependent for an ordinary unknown. So whatever reads or
/// writes a vector through a restriction that has these must use them, or refuse it.
template <class Exec>
struct Dependents {
  SparseRows given;     ///< What all calls have said, before any chain is resolved.
  SparseRows resolved;  ///< By independent unknowns alone, whatever the masks.

  /// The same under the masks. There is one for all components, unless a mask has components.
  std::vector<SparseRows> masked;

  RestrictionImpl<Exec> as_constrained;  ///< The restriction, with a mask in place of these.

  DeviceRows<Exec> distribution;  ///< `resolved`.

  // `masked` with a row for each dependent element node, times its sign, and the transpose.
  DeviceRows<Exec> to_nodes;
  DeviceRows<Exec> from_nodes;
};

/// Gives a restriction these dependents, under its present masks and signs. There must be no cycle.
/// Allocates and fences `exec`, and throws std::invalid_argument in the name of `call` if the
/// weights of a chain overflow.
template <class Exec>
void set_dependents(const Exec& exec, const char* call, RestrictionImpl<Exec>& restriction,
                    const SparseRows& given);

/// For what treats dependents as constrained.
template <class Exec>
const RestrictionImpl<Exec>* with_dependents_constrained(const RestrictionImpl<Exec>* restriction) {
  return restriction->dependents ? &restriction->dependents->as_constrained : restriction;
}

}  // namespace sumfact::detail
