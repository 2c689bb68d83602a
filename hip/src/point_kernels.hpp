// The HIP path of one tensor basis at points. Each kernel is compiled at its first use.
#pragma once

#include <future>
#include <mutex>
#include <string>

#include <sumfact/detail/points/cloud.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "architecture.hpp"
#include "programs.hpp"

namespace sumfact::hip::detail {

PointSpec choose_point_spec(const Architecture& gpu, const Shape& shape, int scalar_bytes,
                            PointKernel kernel);

template <class Scalar>
class PointKernels {
 public:
  /// `tables` must outlive this.
  PointKernels(int device, const PointTables<Scalar>& tables);

  /// Throws Unavailable.
  void prepare(Op op) const;

  /// Prepares too.
  void apply(Queue queue, Op op, PointWork<Scalar> work) const;

  PointPlan plan(Op op) const;

 private:
  KernelHandle handle(Op op) const;

  int device_;
  std::string architecture_;
  const PointTables<Scalar>& tables_;
  PointSpec specs_[PointKernel::count];
  mutable std::once_flag started_[PointKernel::count];
  mutable std::shared_future<KernelHandle> handles_[PointKernel::count];
};

}  // namespace sumfact::hip::detail
