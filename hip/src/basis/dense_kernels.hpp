// The HIP path of one dense basis.
#pragma once

#include <string>

#include <sumfact/detail/basis/dense_tables.hpp>

#include "runtime/architecture.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

DensePlan choose_dense_plan(const Architecture& gpu, ElementSizes sizes, int scalar_bytes, Op op,
                            Order order);

/// The source of the kernel that runs a verb by this plan.
Program make_program(const DensePlan& plan, Op op, int scalar_bytes,
                     const std::string& architecture);

template <class Scalar>
class DenseKernels final : public BasisKernels<Scalar> {
 public:
  /// Compiles every kernel that an apply can need. Throws Unavailable.
  DenseKernels(int device, const DenseTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const override;
  KernelInfo describe(Op op, Order order) const override;

 private:
  struct Kernel {
    DensePlan plan;
    const Scalar* matrix;
    KernelHandle handle;
  };

  Kernel kernels_[2][4]{};  // By Order and Op.
};

}  // namespace sumfact::hip::detail
