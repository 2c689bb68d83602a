// The tables from which kernels evaluate a tensor basis at arbitrary points.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/kernels/points/plan.hpp>

namespace sumfact::detail {

/// In the layout that kernels/points/functions.hpp describes.
template <class Scalar>
struct PointTables {
  Shape shape{};
  std::vector<Scalar> entries{};
  const Scalar* on_device = nullptr;
  std::string refusal{};  ///< Why the basis cannot be evaluated at points, if so.
};

/// Allocates, and is for use while the basis is being made.
template <class Scalar>
PointTables<Scalar> point_tables_of(const TensorTables<Scalar>& basis);

/// Describes a team kernel at points.
std::string name_of(const PointPlan& plan, Flow flow);

}  // namespace sumfact::detail
