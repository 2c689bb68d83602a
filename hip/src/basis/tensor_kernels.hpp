// The HIP path of a tensor basis at its quadrature points.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sumfact/detail/basis/band_verbs.hpp>

#include "basis/kernels/spec.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// As an initializer.
std::string source_of(const Spec& spec);

/// Writes the source of the kernel that a spec describes, for the run-time compiler.
Program make_program(const Spec& spec, int scalar_bytes, const std::string& architecture);

/// The kernels of one tensor basis on one device: one for each contraction in each Order. The
/// tables that it is made from must outlive it.
template <class Scalar>
class TensorKernels final : public BasisKernels<Scalar> {
 public:
  /// Finds in the registry, or else compiles, every kernel that an apply can need. Throws
  /// Unavailable if the mapping cannot serve the basis or a kernel cannot be compiled, and
  /// std::invalid_argument for a bad tuning file.
  TensorKernels(int device, const TensorTables<Scalar>& tables, Mapping mapping);

  void contract(Queue queue, Op op, const Batch<Scalar>& batch) const override;
  KernelInfo describe(Op op, Order order) const override;

 private:
  struct Kernel {
    Spec spec;
    KernelHandle handle;
    bool tuned = false;        ///< Whether the spec comes from a tuning file.
    bool takes_bands = false;  ///< If so, nothing else here is used.

    // The packed tables, in both of the forms that PackedTables has: the entries on the host, and
    // their address on the device if the kernel takes that.
    std::vector<Scalar> entries;
    const Scalar* address = nullptr;
  };

  /// Compiles the kernels that have no handle yet, except those of verbs that only copy.
  void compile(int device, const std::string& architecture);

  /// Packs the tables as each kernel expects them, and uploads those that are passed by address.
  void pack(const TensorTables<Scalar>& tables);

  /// Points to the value of a kernel's second argument, which is its tables.
  const void* tables_for(const Kernel& kernel) const;

  Kernel kernels_[2][num_contractions];  // Indexed by Order, then by Op.
  std::optional<BandVerbs<Scalar>> bands_;
  DeviceTables<Scalar> plain_;  // The unpacked tables, which slab and flat take.
};

}  // namespace sumfact::hip::detail
