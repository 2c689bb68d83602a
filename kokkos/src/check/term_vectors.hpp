// Moves the vectors of a term between the device and the form in which the reference has them.
#pragma once

#include <sumfact/detail/check/operator_reference.hpp>

#include "operator/point_arguments.hpp"
#include "operator/runner.hpp"

namespace sumfact::detail {

/// The extents of any input or output, as (row, comp, point). The rows of a field are its unknowns.
struct VectorShape {
  Index rows;
  int components;
  Index points = 1;

  Index size() const { return rows * components * points; }

  /// Where entry `k` of its HostVector lies in an array with these strides.
  template <class T>
  Index offset(const PointField<T>& array, Index k) const {
    const Index unknown = k / components;
    return unknown / points * array.element + k % components * array.component +
           unknown % points * array.point;
  }
};

template <class Scalar, class Exec>
std::vector<VectorShape> shapes_of(const Term<Scalar, Exec>& term, Flow side) {
  std::vector<VectorShape> shapes;
  for (const auto& field : side == Flow::forward ? term.inputs : term.outputs) {
    shapes.push_back({field.restriction->unknowns, field.components});
  }
  for (std::size_t k = 0; side == Flow::transposed && k < term.direct.size(); ++k) {
    const AnyPointArgument<Scalar>& output = term.direct[k];
    const auto [rows, points] = output.kind == ArgumentKind::point_data
                                    ? extents_of(output, term.is_ragged())
                                    : PointExtents{1, 1};
    shapes.push_back({rows, output.entries, points});
  }
  return shapes;
}

/// Fences `exec`.
template <class Exec, class T>
HostVector download(const Exec& exec, VectorShape shape, const PointField<T>& array) {
  const Layout layout{3,
                      {shape.rows, shape.components, shape.points},
                      {array.element, array.component, array.point}};
  const HostArray<std::remove_const_t<T>> copy(exec, {array.data, layout}, is_host<Exec>, {1});
  HostVector entries(shape.size());
  for (Index k = 0; k < shape.size(); ++k) {
    entries[k] = copy(shape.offset(array, k), 0);
  }
  return entries;
}

template <class Exec, class T>
HostVector download(const Exec& exec, VectorShape shape, const Vector<T>& vector) {
  return download(exec, shape, PointField<T>{vector.data, vector.unknown, vector.component, 0, 0});
}

/// All vectors of one side.
template <class Scalar, class Exec>
std::vector<HostVector> download(const Exec& exec, const Term<Scalar, Exec>& term, Flow side,
                                 const TermVectors<Scalar>& vectors) {
  std::vector<HostVector> all;
  for (const VectorShape shape : shapes_of(term, side)) {
    const std::size_t k = all.size();
    all.push_back(side == Flow::forward ? download(exec, shape, vectors.x[k])
                  : k < vectors.y.size()
                      ? download(exec, shape, vectors.y[k])
                      : download(exec, shape, vectors.direct[k - vectors.y.size()]));
  }
  return all;
}

/// A check's own copies of all vectors of a term, point data that it writes included. They are in
/// LayoutRight for Order::entries, and else in LayoutLeft.
template <class Scalar, class Exec>
class UploadedVectors {
 public:
  UploadedVectors(const Exec& exec, const Term<Scalar, Exec>& term,
                  const std::vector<HostVector>& x, const std::vector<HostVector>& y, Order order) {
    for (const VectorShape shape : shapes_of(term, Flow::forward)) {
      const PointField<Scalar> array = upload(exec, shape, x[x_.size()], order);
      x_.push_back({array.data, static_cast<int>(array.element), array.component});
    }
    for (const VectorShape shape : shapes_of(term, Flow::transposed)) {
      const PointField<Scalar> array = upload(exec, shape, y[y_.size() + direct_.size()], order);
      y_.size() < term.outputs.size()
          ? y_.push_back({array.data, static_cast<int>(array.element), array.component})
          : direct_.push_back(array);
    }
  }

  TermVectors<Scalar> vectors() const { return {x_, y_, direct_}; }

 private:
  PointField<Scalar> upload(const Exec& exec, VectorShape shape, const HostVector& entries,
                            Order order) {
    const auto [rows, components, points] = shape;
    PointField<Scalar> array = order == Order::entries
                                   ? PointField<Scalar>{nullptr, components * points, points, 0, 1}
                                   : PointField<Scalar>{nullptr, 1, rows, 0, rows * components};
    array.element = rows == 1 ? 0 : array.element;  // At Points, all elements share the one row.
    std::vector<Scalar> arranged(entries.size());
    for (Index k = 0; k < shape.size(); ++k) {
      arranged[shape.offset(array, k)] = static_cast<Scalar>(entries[k]);
    }
    array.data = views_.emplace_back(to_device(exec, "sumfact::check::vector", arranged)).data();
    return array;
  }

  std::vector<Kokkos::View<Scalar*, typename Exec::memory_space>> views_;
  std::vector<Vector<const Scalar>> x_;
  std::vector<Vector<Scalar>> y_;
  std::vector<PointField<Scalar>> direct_;
};

}  // namespace sumfact::detail
