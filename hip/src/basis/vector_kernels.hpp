// The HIP path of a tensor Nedelec or Raviart-Thomas basis. Its kernels are always compiled at run
// time.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/architecture.hpp>

#include "basis/kernels/vector_spec.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// `closed` is the shape with the closed basis on every axis, and is symmetric only if the open one
/// is too. A curl or a divergence is `Op::grad`.
VectorSpec choose_vector_spec(const Architecture& gpu, const Shape& closed, FunctionSpace space,
                              int scalar_bytes, Op op, Order order);

Program make_program(const VectorSpec& spec, int scalar_bytes, const std::string& architecture);

template <class Scalar>
class VectorKernels final : public BasisKernels<Scalar> {
 public:
  /// Compiles every kernel that an apply can need. Throws Unavailable if that fails, if the mapping
  /// is not that of lines, or if the element is too large for it.
  VectorKernels(int device, const VectorAxes<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const override;
  KernelInfo describe(Op op, Order order) const override;

 private:
  VectorSpec specs_[2][num_contractions]{};  // Indexed by Order, then by Op.
  std::vector<KernelHandle> handles_;        // In the same order.
  std::vector<Scalar> entries_[2];           // The packed tables of each Flow,
  const Scalar* addresses_[2]{};             // and their copies on the device.
};

}  // namespace sumfact::hip::detail
