// The tables of a tensor basis: what is true of them, and the forms that kernels take.
#pragma once

#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/batch.hpp>
#include <sumfact/detail/shape.hpp>
#include <sumfact/detail/upload.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

/// `dim` copies of one axis. Throws std::invalid_argument unless `dim` is 1, 2 or 3.
std::vector<Basis1D> repeat_axis(int dim, const Basis1D& axis);

/// Throws std::invalid_argument unless there are 1 to 3 axes within the limits.
Shape shape_of(const std::vector<Basis1D>& axes);

/// As in the shape list: "3d-p4q5", "p4q5-p2q3-symmetric".
std::string name_of(const Shape& shape);

const char* name_of(Order order);

/// D with D B = G, row-major Q x Q and of least norm. Empty if Q < P, or if none holds to rounding.
std::vector<double> collocated_derivative(const Basis1D& axis);

/// For each axis, the basis from points to points whose G is D. Empty unless all have one.
std::vector<Basis1D> collocated_axes(const std::vector<Basis1D>& axes);

/// The tables of a ColumnPlan. Empty if that kernel cannot serve these axes.
std::vector<double> column_tables(const std::vector<Basis1D>& axes);

/// The layout of packed_tables.hpp, for a kernel that assumes `assumed`.
std::vector<double> pack_tables(const std::vector<Basis1D>& axes, const Shape& assumed, Flow flow);

/// What points/functions.hpp evaluates a basis from.
template <class Scalar>
struct PointTables {
  Shape shape{};
  std::vector<Scalar> entries{};
  const Scalar* on_device = nullptr;
  std::string obstacle{};  ///< Why the basis has none, if so.
};

template <class Scalar>
class TensorTables {
 public:
  /// Throws std::invalid_argument.
  TensorTables(std::vector<Basis1D> axes, Upload<Scalar> upload);

  const std::vector<Basis1D>& axes() const { return axes_; }
  const Shape& shape() const { return shape_; }
  const DeviceTables<Scalar>& on_device() const { return on_device_; }

  /// The weight of each point of an element, on the device.
  const Scalar* point_weights() const { return point_weights_; }

  std::vector<Scalar> packed(const Shape& assumed, Flow flow) const;

  // These allocate, and are for use while the basis is being made.
  PointTables<Scalar> for_points() const;
  const Scalar* upload(const std::vector<Scalar>& values) const { return upload_(values); }

 private:
  std::vector<Basis1D> axes_;
  Shape shape_;
  Upload<Scalar> upload_;
  DeviceTables<Scalar> on_device_{};
  const Scalar* point_weights_ = nullptr;
};

}  // namespace sumfact::detail
