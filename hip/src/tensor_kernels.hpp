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
  /// Finds or compiles every kernel that an apply can need. Throws Unavailable, and
  /// std::invalid_argument for a bad tuning file.
  TensorKernels(int device, const TensorTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const;
  std::string describe(Op op, Order order) const;

 private:
  struct Kernel {
    Spec spec;
    KernelHandle handle;
    bool tuned = false;

    // Its tables, in both of the forms that PackedTables has.
    std::vector<Scalar> entries;
    const Scalar* address = nullptr;
  };

  void compile(int device, const std::string& architecture);
  void pack(const TensorTables<Scalar>& tables);
  const void* tables_for(const Kernel& kernel) const;

  Kernel kernels_[2][4];  // By Order and Op.
  DeviceTables<Scalar> plain_;
};

}  // namespace sumfact::hip::detail
