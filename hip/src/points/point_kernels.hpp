// The HIP path of a tensor basis at arbitrary points. Except for the weights, its kernels are
// always compiled at run time.
#pragma once

#include <string>

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/kernels/points/plan.hpp>

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// How a kernel at points receives the tables of the basis functions.
enum class PointTablesBy {
  value,          ///< They are in the kernel's arguments, and their sizes are constants.
  address,        ///< They are in device memory, and their sizes are constants.
  run_time_sizes  ///< They are in device memory, and their sizes are arguments too.
};

/// Everything that one kernel at points is compiled for, except its scalar type.
struct PointSpec {
  Shape shape;
  PointKernel kernel;
  PointTablesBy tables;
  int min_occupancy;  ///< See Spec::min_occupancy.
  PointPlan plan;
};

/// Chooses how a GPU runs one kernel at points. `shape` is that of the PointTables.
PointSpec choose_point_spec(const Architecture& gpu, const Shape& shape, int scalar_bytes,
                            PointKernel kernel);

/// Writes the source of the kernel that a spec describes, for the run-time compiler.
Program make_program(const PointSpec& spec, int scalar_bytes, const std::string& architecture);

/// The kernel of one verb at points, for one basis on one device.
template <class Scalar>
class CompiledPointKernel final : public PointLauncher<Scalar> {
 public:
  /// Compiles the kernel, or finds it in a cache, and throws Unavailable if it cannot. `tables`
  /// must outlive this object.
  CompiledPointKernel(int device, const PointTables<Scalar>& tables, Op op);

  void apply(Queue queue, PointWork<Scalar> work) const override;
  std::string describe() const override { return name_of(spec_.plan, spec_.kernel.flow); }

 private:
  const PointTables<Scalar>& tables_;
  PointSpec spec_{};
  KernelHandle handle_;
};

}  // namespace sumfact::hip::detail
