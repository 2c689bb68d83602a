// Evaluates the map of a cell that keeps the coefficients of a polynomial.
#pragma once

#include <sumfact/tensor.hpp>

namespace sumfact::detail {

/// The value of a polynomial in `Axes` offsets, and then its derivative by each, by Horner's rule.
/// It has this order in each offset. Its coefficients lie `Step` apart, with the power of the first
/// offset fastest.
///
/// The last offset comes in last. So a compiler finds all else only once for a line of points along
/// that axis.
template <int Order, int Axes, int Step, int Power = 0, class Scalar>
SUMFACT_INLINE Tensor<Scalar, 1 + Axes> evaluate_polynomial(
    const Scalar* coefficients, [[maybe_unused]] const Scalar* offsets) {
  if constexpr (Axes == 0) {
    return {{*coefficients}};
  } else {
    const auto own = evaluate_polynomial<Order, Axes - 1, Step>(
        coefficients + Power * Step * power(Order + 1, Axes - 1), offsets);
    if constexpr (Power == Order) {
      return tabulate<1 + Axes>([&](int part) { return part < Axes ? own[part] : 0; });
    } else {
      const Scalar offset = offsets[Axes - 1];
      const auto higher = evaluate_polynomial<Order, Axes, Step, Power + 1>(coefficients, offsets);
      return tabulate<1 + Axes>([&](int part) {
        return part < Axes          ? own[part] + offset * higher[part]
               : Power + 1 == Order ? higher[0]
                                    : higher[0] + offset * higher[Axes];
      });
    }
  }
}

/// Tells the compiler that it may load 16 bytes at a time from these coefficients.
template <class Scalar>
SUMFACT_INLINE const Scalar* in_whole_loads(const Scalar* coefficients) {
  return static_cast<const Scalar*>(__builtin_assume_aligned(coefficients, 16));
}

}  // namespace sumfact::detail
