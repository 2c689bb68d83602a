// Which derivatives of a function are wanted at the points.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// A set of derivatives, whose members are called *parts*. Part 0 is the value itself, and part
/// 1 + d the first derivative along axis d.
struct Derivatives {
  static constexpr int most_parts = 1 + max_dim;

  unsigned bits = 0;  ///< One for each part.

  SUMFACT_INLINE static constexpr Derivatives value() { return {1}; }
  SUMFACT_INLINE static constexpr Derivatives gradient(int dim) { return {(2U << dim) - 2}; }
  SUMFACT_INLINE static constexpr Derivatives all(int dim) { return {(2U << dim) - 1}; }

  /// What one of the `contractions` has at the points.
  SUMFACT_INLINE static constexpr Derivatives of(Op op, int dim) {
    return differentiates(op) ? gradient(dim) : value();
  }

  SUMFACT_INLINE constexpr Derivatives operator|(Derivatives other) const {
    return {bits | other.bits};
  }

  SUMFACT_INLINE constexpr bool has(int part) const { return (bits >> part & 1U) != 0; }
  SUMFACT_INLINE constexpr bool has_value() const { return has(0); }
  SUMFACT_INLINE constexpr bool has_gradient() const { return bits > 1; }

  /// The number of its parts that come before this one.
  SUMFACT_INLINE constexpr int rank(int part) const {
    int count = 0;
    for (int below = 0; below < part; ++below) {
      count += has(below) ? 1 : 0;
    }
    return count;
  }

  SUMFACT_INLINE constexpr int size() const { return rank(most_parts); }

  /// Its lowest part. The others of each set above follow it without a gap.
  SUMFACT_INLINE constexpr int first() const { return has_value() ? 0 : 1; }
  SUMFACT_INLINE constexpr int end() const { return first() + size(); }
};

}  // namespace sumfact::detail
