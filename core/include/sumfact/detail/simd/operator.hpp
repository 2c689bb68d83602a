// The part of a fused operator on a host that the library compiles: the SIMD sweeps between the
// user's gather, physics and scatter.
#pragma once

#include <memory>

#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/operator/callbacks.hpp>
#include <sumfact/detail/operator/element_data.hpp>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {

/// The recorded sweeps of one basis, which serve operators of any signature. Copies share them.
template <class Scalar>
class OperatorSweeps {
 public:
  explicit OperatorSweeps(const TensorTables<Scalar>& tables);

  /// The scratch memory that each worker needs, however many elements there are.
  std::size_t scratch_bytes(const Signature& signature) const;

  /// Says how many elements a chunk and a pack hold.
  std::string describe(const Signature& signature) const;

  /// Applies an operator to a worker's share of the elements, and prefetches `data` as it goes.
  void run(const Signature& signature, int elements, const ElementData& data,
           const PackCallbacks<Scalar>& callbacks, const Worker& worker) const;

 private:
  // This is opaque because its layout depends on the vector width that the SIMD kernels are
  // compiled for, which may differ from that of the file that includes this one.
  struct Sweeps;

  std::shared_ptr<const Sweeps> sweeps_;
};

}  // namespace sumfact::detail::simd
