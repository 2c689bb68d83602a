// What the kernels that users compile need from a TensorBasis, beyond its public members.
#pragma once

#include <Kokkos_Core.hpp>

#include <sumfact/tensor_basis.hpp>

namespace sumfact::detail {

/// Shares in the ownership of the allocation that holds a basis's DeviceTables. Unlike a shared
/// pointer, a kernel can capture it. Its first entries are the weights of an element's points.
template <class Scalar>
using TableOwner = Kokkos::View<const Scalar*, Kokkos::AnonymousSpace>;

template <class Scalar, class Exec>
class TensorInternals {
 public:
  static TableOwner<Scalar> table_owner(const TensorBasis<Scalar, Exec>& basis);
};

}  // namespace sumfact::detail
