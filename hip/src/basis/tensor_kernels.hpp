// The HIP path of one tensor basis.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/basis/tensor_tables.hpp>

#include "basis/kernels/spec.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// The source of the kernel of a spec.
Program make_program(const Spec& spec, int scalar_bytes, const std::string& architecture);

template <class Scalar>
class TensorKernels final : public BasisKernels<Scalar> {
 public:
  /// Finds or compiles every kernel that an apply can need. Throws Unavailable, and
  /// std::invalid_argument for a bad tuning file.
  TensorKernels(int device, const TensorTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const override;
  KernelInfo describe(Op op, Order order) const override;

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
