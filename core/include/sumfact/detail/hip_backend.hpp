// All that the Kokkos side sees of the HIP path.
//
// The library is compiled the same way with and without that path. What differs is which definition
// of `backend_for` it links: that of hip/src/bridge.cpp, or that of core/src/no_hip_path.cpp.
#pragma once

#include <memory>
#include <string>

#include <sumfact/detail/basis/dense_tables.hpp>
#include <sumfact/detail/basis/kernel_info.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/basis/vector_tables.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/points/tables.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// Where launches go.
struct Queue {
  int device;
  void* stream;
};

/// Where the arrays of an execution space lie.
enum class Memory { host, device };

/// The kernels of one basis at its quadrature points.
template <class Scalar>
class BasisKernels {
 public:
  virtual ~BasisKernels() = default;

  virtual void contract(Queue queue, Op op, const Batch<Scalar>& batch) const = 0;
  virtual KernelInfo describe(Op op, Order order) const = 0;
};

/// The kernel of one verb of one tensor basis at arbitrary points.
template <class Scalar>
class PointLauncher {
 public:
  virtual ~PointLauncher() = default;

  virtual void apply(Queue queue, PointWork<Scalar> work) const = 0;
  virtual std::string describe() const = 0;
};

/// Each `make` finds or compiles all the kernels that it will need, so that a launch never does. It
/// throws Unavailable if it cannot. The tables must outlive what it returns.
template <class Scalar>
class Backend {
 public:
  /// Also throws std::invalid_argument for a bad tuning file.
  virtual std::unique_ptr<const BasisKernels<Scalar>> make(int device,
                                                           const TensorTables<Scalar>& tables,
                                                           Mapping mapping) const = 0;
  virtual std::unique_ptr<const BasisKernels<Scalar>> make(int device,
                                                           const DenseTables<Scalar>& tables,
                                                           Mapping mapping) const = 0;
  virtual std::unique_ptr<const BasisKernels<Scalar>> make(int device,
                                                           const VectorAxes<Scalar>& tables,
                                                           Mapping mapping) const = 0;
  virtual std::unique_ptr<const PointLauncher<Scalar>> make(int device,
                                                            const PointTables<Scalar>& tables,
                                                            Op op) const = 0;

  /// That of the calling thread, for a caller with no execution space.
  virtual int current_device() const = 0;

  /// Launches a verb that only moves `item_size` values for each item. See Copy.
  virtual void copy(Queue queue, const Batch<Scalar>& batch, int item_size) const = 0;

  /// Launches a kernel that a user's file has compiled, given its `address_of`.
  virtual void launch(Queue queue, const void* kernel, int blocks, int threads, int lds_bytes,
                      void** arguments) const = 0;

  /// The memory that each thread of such a kernel takes for what does not fit its registers.
  virtual int spilled_bytes(const void* kernel) const = 0;

 protected:
  ~Backend() = default;
};

/// Null unless this build has a HIP path that works on such memory.
template <class Scalar>
const Backend<Scalar>* backend_for(Memory memory);

}  // namespace sumfact::hip::detail
