// The source of each kind of kernel that is compiled at run time.
#pragma once

#include <span>
#include <string>

#include <sumfact/detail/dense.hpp>
#include <sumfact/detail/points/plan.hpp>

#include "kernels/spec.hpp"
#include "runtime.hpp"

namespace sumfact::hip::detail {

/// The kernel headers, which the build embeds.
std::span<const Header> embedded_headers();

/// How a kernel at points gets its functions.
enum class PointTablesBy { value, address, run_time_sizes };

struct PointSpec {
  Shape shape;
  PointKernel kernel;
  PointTablesBy tables;
  int residents;  ///< See Spec.
  PointPlan plan;
};

Program make_program(const Spec& spec, int scalar_bytes, const std::string& architecture);
Program make_program(const PointSpec& spec, int scalar_bytes, const std::string& architecture);
Program make_program(const DensePlan& plan, Op op, int scalar_bytes,
                     const std::string& architecture);

}  // namespace sumfact::hip::detail
