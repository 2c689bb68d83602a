// The one-dimensional tables of a tensor basis. This file finds the properties that kernels can
// exploit, and arranges the tables as each kernel reads them. On an axis with P nodes and Q points,
// B holds the values of the functions at the points, and G their derivatives.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/sweep.hpp>
#include <sumfact/device_tables.hpp>

namespace sumfact::detail {

/// Returns `dim` copies of one axis. Throws std::invalid_argument unless `dim` is 1, 2 or 3.
std::vector<Basis1D> repeat_axis(int dim, const Basis1D& axis);

/// The sizes and properties of a basis. Throws std::invalid_argument unless it has 1 to 3 axes,
/// within the size limits of shape.hpp.
Shape shape_of(const std::vector<Basis1D>& axes);

/// The name of a shape in the notation of the shape list, such as "3d-p4q5" or
/// "p4q5-p2q3-symmetric".
std::string name_of(const Shape& shape);

/// The words with which a kernel's description says what strides it serves.
const char* name_of(Order order);

/// The table B or G of an axis, row-major. For the transposed flow it is the transpose.
std::vector<double> table_of(const Basis1D& axis, Factor factor, Flow flow = Flow::forward);

/// The largest magnitude among some numbers. It is infinite if there is a NaN.
double largest_magnitude(std::span<const double> values);

/// Whether two axes have the same tables, nodes and points.
bool same_functions(const Basis1D& a, const Basis1D& b);

/// The collocated derivative of an axis: the Q x Q matrix D of least norm with D B = G, row-major.
/// It is empty if Q < P, or if no matrix satisfies that equation to rounding.
std::vector<double> collocated_derivative(const Basis1D& axis);

/// For each axis, a basis from its points to themselves, whose B is the identity and whose G is the
/// collocated derivative. The result is empty unless every axis has such a derivative.
std::vector<Basis1D> collocated_axes(const std::vector<Basis1D>& axes);

/// The ColumnTables of one flow, given the `collocated_axes` too. The result is empty if the kernel
/// in column_sweep.hpp cannot serve these axes. A B that is the identity is left out unless it
/// `keeps_identity`.
std::vector<double> column_tables(const std::vector<Basis1D>& axes,
                                  const std::vector<Basis1D>& collocated, Flow flow,
                                  bool keeps_identity);

/// B or G as an AnyTable stores it, in one of the symmetric forms or in the general one.
std::vector<double> any_table_entries(const Basis1D& axis, Factor factor, Flow flow,
                                      bool symmetric);

/// The tables in the layout of packed_tables.hpp, for a kernel that is built for the shape
/// `assumed`. That shape may claim fewer properties than the axes have.
std::vector<double> pack_tables(const std::vector<Basis1D>& axes, const Shape& assumed, Flow flow);

/// The axes of a tensor basis on the host, and their plain tables and weights on the device.
template <class Scalar>
class TensorTables {
 public:
  /// Uploads the tables. Throws std::invalid_argument if `shape_of` refuses the axes, or if an
  /// entry does not fit `Scalar`.
  TensorTables(std::vector<Basis1D> axes, Upload<Scalar> upload);

  const std::vector<Basis1D>& axes() const { return axes_; }
  const Shape& shape() const { return shape_; }
  const DeviceTables<Scalar>& on_device() const { return on_device_; }

  /// The result of `collocated_axes` for this basis.
  const std::vector<Basis1D>& collocated() const { return collocated_; }

  /// The weight of each point of an element, on the device. It is the start of the first upload,
  /// which also holds all that `on_device` points to.
  const Scalar* point_weights() const { return point_weights_; }

  /// The result of `pack_tables` for this basis, converted to `Scalar`.
  std::vector<Scalar> packed(const Shape& assumed, Flow flow) const;

  /// Copies further tables to the device. This allocates, so call it only while the basis is being
  /// made.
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
