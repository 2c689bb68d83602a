// The part of a fused operator on a host that the library compiles: the SIMD sweeps between the
// gather, the user's physics and the scatter.
#pragma once

#include <memory>

#include <sumfact/detail/operator/direct_outputs.hpp>
#include <sumfact/detail/operator/form.hpp>
#include <sumfact/detail/simd/kernels.hpp>

namespace sumfact::detail::simd {

// These record the sweeps of one basis, which serve fields of any kind. FieldSweeps is opaque
// because its layout depends on the vector width that the SIMD kernels are compiled for, which may
// differ from that of the file that includes this one.

template <class Scalar>
std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const TensorTables<Scalar>& tables);

template <class Scalar>
std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const DenseTables<Scalar>& tables);

// The rest need a form whose bases all have sweeps.

/// The scratch memory that each worker needs, however many elements there are.
template <class Scalar>
std::size_t scratch_bytes(const OperatorForm<Scalar>& form);

/// Says how many elements a chunk and a pack hold.
template <class Scalar>
std::string describe(const OperatorForm<Scalar>& form);

/// Applies an operator to a worker's share of the elements.
template <class Scalar>
void run(const OperatorForm<Scalar>& form, const PackAccess<Scalar>& unknowns,
         const RowPhysics<Scalar>& physics, std::span<const DirectTarget<Scalar>> direct,
         const Worker& worker);

}  // namespace sumfact::detail::simd
