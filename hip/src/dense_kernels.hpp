// The HIP path of one dense basis.
#pragma once

#include <string>

#include <sumfact/detail/dense_tables.hpp>

#include "architecture.hpp"
#include "runtime.hpp"

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

DensePlan choose_dense_plan(const Architecture& gpu, ElementSizes sizes, int scalar_bytes, Op op,
                            Order order);

template <class Scalar>
class DenseKernels {
 public:
  /// Compiles every kernel that an apply can need. Throws Unavailable.
  DenseKernels(int device, const DenseTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const;
  std::string describe(Op op, Order order) const;

 private:
  struct Kernel {
    DensePlan plan;
    const Scalar* matrix;
    KernelHandle handle;
  };

  Kernel kernels_[2][4]{};  // By Order and Op.
};

}  // namespace sumfact::hip::detail
