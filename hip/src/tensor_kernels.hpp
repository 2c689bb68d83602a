// The HIP path of one tensor basis, and all that the Kokkos side sees of it.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/tensor_tables.hpp>

#include "kernels/spec.hpp"
#include "runtime.hpp"

namespace sumfact::hip::detail {

template <class Scalar>
class TensorKernels {
 public:
  /// Finds or compiles every kernel that an apply can need. Throws Unavailable.
  TensorKernels(int device, const TensorTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const;
  std::string describe(Op op, Order order) const;

 private:
  struct Kernel {
    Spec spec;
    KernelHandle handle;
  };

  /// A flow's tables in both of the forms that PackedTables has.
  struct Packed {
    std::vector<Scalar> entries;
    const Scalar* address = nullptr;
  };

  void compile(int device, const std::string& architecture);
  const void* tables_for(const Spec& spec) const;

  Kernel kernels_[2][4];  // By Order and Op.
  Packed packed_[2];      // By Flow.
  DeviceTables<Scalar> plain_;
};

}  // namespace sumfact::hip::detail
