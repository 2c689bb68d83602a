// The sweeps of a fused operator on a host, around the user's gather, physics and scatter.
#pragma once

#include <memory>

#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/operator/callbacks.hpp>
#include <sumfact/detail/operator/element_data.hpp>

#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {

template <class Scalar>
class OperatorSweeps {
 public:
  explicit OperatorSweeps(const TensorTables<Scalar>& tables);

  /// For each worker, however many elements there are.
  std::size_t scratch_bytes(const Signature& signature) const;

  std::string describe(const Signature& signature) const;

  void run(const Signature& signature, int elements, const ElementData& data,
           const PackCallbacks<Scalar>& callbacks, const Worker& worker) const;

 private:
  struct Sweeps;  // Its layout depends on the target that the kernels are compiled for.

  std::shared_ptr<const Sweeps> sweeps_;
};

}  // namespace sumfact::detail::simd
