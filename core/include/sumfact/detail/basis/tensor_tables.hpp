// The tables of a tensor basis: what is true of them, and the forms that kernels take.
#pragma once

#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

/// `dim` copies of one axis. Throws std::invalid_argument unless `dim` is 1, 2 or 3.
std::vector<Basis1D> repeat_axis(int dim, const Basis1D& axis);

/// Throws std::invalid_argument unless there are 1 to 3 axes within the limits.
Shape shape_of(const std::vector<Basis1D>& axes);

/// As in the shape list: "3d-p4q5", "p4q5-p2q3-symmetric".
std::string name_of(const Shape& shape);

const char* name_of(Order order);

/// Whether two axes have the same tables, nodes and points.
bool same_functions(const Basis1D& a, const Basis1D& b);

/// D with D B = G, row-major Q x Q and of least norm. Empty if Q < P, or if none holds to rounding.
std::vector<double> collocated_derivative(const Basis1D& axis);

/// For each axis, the basis from points to points whose G is D. Empty unless all have one.
std::vector<Basis1D> collocated_axes(const std::vector<Basis1D>& axes);

/// The tables of a ColumnPlan. Empty if that kernel cannot serve these axes.
std::vector<double> column_tables(const std::vector<Basis1D>& axes);

/// The layout of packed_tables.hpp, for a kernel that assumes `assumed`.
std::vector<double> pack_tables(const std::vector<Basis1D>& axes, const Shape& assumed, Flow flow);

template <class Scalar>
class TensorTables {
 public:
  /// Throws std::invalid_argument.
  TensorTables(std::vector<Basis1D> axes, Upload<Scalar> upload);

  const std::vector<Basis1D>& axes() const { return axes_; }
  const Shape& shape() const { return shape_; }
  const DeviceTables<Scalar>& on_device() const { return on_device_; }

  /// See `collocated_axes`.
  const std::vector<Basis1D>& collocated() const { return collocated_; }

  /// The weight of each point of an element, on the device. It is the start of the first upload,
  /// which also holds all that `on_device` points to.
  const Scalar* point_weights() const { return point_weights_; }

  std::vector<Scalar> packed(const Shape& assumed, Flow flow) const;

  /// Allocates, and is for use while the basis is being made.
  const Scalar* upload(const std::vector<Scalar>& values) const { return upload_(values); }

 private:
  std::vector<Basis1D> axes_;
  Shape shape_;
  std::vector<Basis1D> collocated_;
  Upload<Scalar> upload_;
  DeviceTables<Scalar> on_device_{};
  const Scalar* point_weights_ = nullptr;
};

}  // namespace sumfact::detail
