// Calls a term's physics on planes in memory.
#pragma once

#include "operator/term.hpp"

namespace sumfact::detail {

/// With no probes, the outputs replace the inputs. Otherwise they go where the probes say.
/// Direct outputs go to `direct`. If that is empty and there are no probes, the planes must have
/// room for them.
template <class Scalar, class Exec>
void apply_physics(const Exec& exec, const Term<Scalar, Exec>& term, const Planes<Scalar>& planes,
                   const Maps<Scalar>& maps, const Probes<Scalar>& probes = {},
                   std::span<const DirectTarget<Scalar>> direct = {});

}  // namespace sumfact::detail
