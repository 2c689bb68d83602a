// Chooses the kernel for a product, and stores its table in the layout that the kernel expects.
#include "simd/products.hpp"

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/kernels/packed_tables.hpp>

namespace sumfact::detail::simd {
namespace {

/// Copies one table out of the packed `values`, as entries of type `T`. If that is a pack, each
/// scalar is broadcast to all its lanes. The pointer that is returned owns the copy.
template <class T, class Scalar>
std::shared_ptr<const void> share_as(const std::vector<Scalar>& values, const TableSlot& slot) {
  const auto table = std::make_shared<std::vector<T>>();
  for (int k = slot.offset; k < slot.end(); ++k) {
    table->push_back(values[k] - T{});
  }
  return {table, table->data()};
}

}  // namespace

template <class Scalar>
Product<Scalar> product_of(const Basis1D& axis, Factor factor, Flow flow, int lines, int inner,
                           Update update) {
  Shape assumed = shape_of({axis});
  const auto* const listed = listed_axes().best_for<AxisKernels<Scalar>>(assumed);
  // Only the kernels of fixed size use the even-odd decomposition.
  assumed.symmetric &= listed != nullptr;
  const TableSlot slot = table_slot(assumed, flow, 0, factor);
  const auto packed = [&](Flow as) {
    return narrow<Scalar>("TensorBasis", pack_tables({axis}, assumed, as));
  };
  Product<Scalar> product{nullptr, nullptr, slot.rows, slot.columns, lines / inner, inner};
  product.update = update;
  if (slot.form != Form::identity && listed != nullptr) {
    product.multiply = listed->kernels.functions[index_of(flow)][index_of(slot.form)];
    product.table = share_as<Entry<Scalar>>(packed(flow), slot);
  } else if (slot.form != Form::identity) {
    // This kernel takes a column-major table, which is the row-major table of the opposite flow.
    product.multiply = multiply_any_size<Scalar>;
    product.table =
        share_as<Scalar>(packed(flow == Flow::forward ? Flow::transposed : Flow::forward), slot);
  }
  return product;
}

template Product<float> product_of(const Basis1D&, Factor, Flow, int, int, Update);
template Product<double> product_of(const Basis1D&, Factor, Flow, int, int, Update);

}  // namespace sumfact::detail::simd
