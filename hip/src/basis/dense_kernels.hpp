// The HIP path of a dense basis. Its kernels are always compiled at run time, so that the sizes of
// its matrices are constants.
#pragma once

#include <string>

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/basis/dense_tables.hpp>

#include "basis/kernels/dense_core_plan.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// Chooses the block and the tile with which a GPU runs one verb in one Order.
DensePlan choose_dense_plan(const Architecture& gpu, ElementSizes sizes, int scalar_bytes, Op op,
                            Order order);

/// Writes the source of the kernel that runs a verb by this plan.
Program make_program(const DensePlan& plan, Op op, int scalar_bytes,
                     const std::string& architecture);

/// The same two for the matrix cores.
DenseCorePlan choose_core_plan(const Architecture& gpu, ElementSizes sizes, Op op, Order order);
Program make_program(const DenseCorePlan& plan, Op op, const std::string& architecture);

/// The kernels of one dense basis on one device. The tables that it is made from must outlive it.
template <class Scalar>
class DenseKernels final : public BasisKernels<Scalar> {
 public:
  /// Compiles every kernel that an apply can need. Throws Unavailable if that fails, or if a
  /// mapping is forced, since the HIP path's mappings are for tensor bases.
  DenseKernels(int device, const DenseTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const override;
  KernelInfo describe(Op op, Order order) const override;

 private:
  struct Kernel {
    KernelInfo info;
    int threads;
    const Scalar* matrix;
    KernelHandle handle;
  };

  Kernel kernels_[2][num_contractions]{};  // Indexed by Order, then by Op.
};

}  // namespace sumfact::hip::detail
