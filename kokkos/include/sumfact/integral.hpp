// Outputs of an operator that have one value for the whole domain. See docs/physics.md.
#pragma once

#include <sumfact/detail/kernels/operator/signature.hpp>

namespace sumfact {

namespace detail {
template <ArgumentKind Kind, class T>
struct Total {};
}  // namespace detail

/// An output that sums what the physics gives at all points. `T` is a scalar or a Tensor, of which
/// the physics gets a `T&` that starts at zero. A geometry multiplies it by `at.dx`.
///
/// Its place in y takes a View (entry) of the operator's scalar, where a matrix's entries count row
/// by row. The sums are formed in double, and on a GPU their last bits may differ between runs.
template <class T>
detail::Total<detail::ArgumentKind::integral, T> integral() {
  return {};
}

/// The same for the largest value of each entry, which no geometry scales. With no points it is the
/// lowest number, and if any value is NaN it is NaN. `Update::add` takes in what y holds.
template <class T>
detail::Total<detail::ArgumentKind::maximum, T> maximum() {
  return {};
}

}  // namespace sumfact
