// The HIP path of a tensor basis at arbitrary points. Its kernels are always compiled at run time.
#pragma once

#include <string>

#include <sumfact/detail/kernels/points/plan.hpp>

#include "runtime/architecture.hpp"
#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {

/// How a kernel at points gets the tables of its functions.
enum class PointTablesBy { value, address, run_time_sizes };

/// Everything that one kernel at points is compiled for, but its scalar type.
struct PointSpec {
  Shape shape;
  PointKernel kernel;
  PointTablesBy tables;
  int min_occupancy;  ///< See Spec.
  PointPlan plan;
};

PointSpec choose_point_spec(const Architecture& gpu, const Shape& shape, int scalar_bytes,
                            PointKernel kernel);

/// The source of the kernel of a spec.
Program make_program(const PointSpec& spec, int scalar_bytes, const std::string& architecture);

template <class Scalar>
class CompiledPointKernel final : public PointLauncher<Scalar> {
 public:
  /// `tables` must outlive this. Throws Unavailable.
  CompiledPointKernel(int device, const PointTables<Scalar>& tables, Op op);

  void apply(Queue queue, PointWork<Scalar> work) const override;
  std::string describe() const override { return name_of(spec_.plan, spec_.kernel.flow); }

 private:
  const PointTables<Scalar>& tables_;
  PointSpec spec_{};
  KernelHandle handle_;
};

}  // namespace sumfact::hip::detail
