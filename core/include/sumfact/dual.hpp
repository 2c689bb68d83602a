// Numbers that carry one directional derivative with them, so that a physics which is written for a
// residual also gives its exact Jacobian. They work on hosts and GPUs alike. See docs/physics.md.
#pragma once

// A physics calls its functions unqualified. These two put the overloads for float and double in
// the global namespace, where `abs` would otherwise take a double for an int.
#include <math.h>
#include <stdlib.h>

#include <cmath>
#include <type_traits>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact {

/// A value, and its derivative in one direction. A scalar converts to one whose slope is zero.
///
/// Its functions are found by their arguments, so call them unqualified: `sqrt(x)`, and not
/// `std::sqrt(x)`. A slope of zero stays zero where a derivative is infinite, as in `sqrt(0)`.
template <class Scalar>
struct Dual {
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "sumfact: a Dual holds float or double");

  Scalar value = 0;  ///< The number itself.
  Scalar slope = 0;  ///< Its derivative.

  constexpr Dual() = default;  ///< It is zero.

  /// A constant needs no slope.
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix constants with Duals.
  SUMFACT_INLINE constexpr Dual(Scalar own_value, Scalar own_slope = 0)
      : value(own_value), slope(own_slope) {}

  /// Converts to another precision.
  template <class Other>
  // NOLINTNEXTLINE(google-explicit-constructor): it converts as float and double do.
  SUMFACT_INLINE constexpr Dual(const Dual<Other>& other)
      : value(static_cast<Scalar>(other.value)), slope(static_cast<Scalar>(other.slope)) {}

  ///@{
  /// Arithmetic, by the rules of differentiation. A scalar operand has overloads of its own, since
  /// a compiler may not drop a product with zero.
  friend SUMFACT_INLINE constexpr Dual operator+(const Dual& a) { return a; }
  friend SUMFACT_INLINE constexpr Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }

  friend SUMFACT_INLINE constexpr Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  friend SUMFACT_INLINE constexpr Dual operator+(const Dual& a, Scalar b) {
    return {a.value + b, a.slope};
  }
  friend SUMFACT_INLINE constexpr Dual operator+(Scalar a, const Dual& b) { return b + a; }

  friend SUMFACT_INLINE constexpr Dual operator-(const Dual& a, const Dual& b) { return a + -b; }
  friend SUMFACT_INLINE constexpr Dual operator-(const Dual& a, Scalar b) { return a + -b; }
  friend SUMFACT_INLINE constexpr Dual operator-(Scalar a, const Dual& b) { return a + -b; }

  friend SUMFACT_INLINE constexpr Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
  }
  friend SUMFACT_INLINE constexpr Dual operator*(const Dual& a, Scalar b) {
    return {a.value * b, a.slope * b};
  }
  friend SUMFACT_INLINE constexpr Dual operator*(Scalar a, const Dual& b) { return b * a; }

  friend SUMFACT_INLINE constexpr Dual operator/(const Dual& a, const Dual& b) {
    const Scalar ratio = a.value / b.value;
    return {ratio, chain(1 / b.value, a.slope - chain(ratio, b.slope))};
  }
  friend SUMFACT_INLINE constexpr Dual operator/(const Dual& a, Scalar b) {
    return {a.value / b, chain(1 / b, a.slope)};
  }
  friend SUMFACT_INLINE constexpr Dual operator/(Scalar a, const Dual& b) {
    const Scalar ratio = a / b.value;
    return {ratio, chain(-ratio * (1 / b.value), b.slope)};
  }
  ///@}

  ///@{
  /// The same in place, with a Dual or a scalar.
  template <class Other>
  SUMFACT_INLINE constexpr Dual& operator+=(const Other& b) {
    return *this = *this + b;
  }
  template <class Other>
  SUMFACT_INLINE constexpr Dual& operator-=(const Other& b) {
    return *this = *this - b;
  }
  template <class Other>
  SUMFACT_INLINE constexpr Dual& operator*=(const Other& b) {
    return *this = *this * b;
  }
  template <class Other>
  SUMFACT_INLINE constexpr Dual& operator/=(const Other& b) {
    return *this = *this / b;
  }
  ///@}

  ///@{
  /// Compares the values, so that a Jacobian takes the branch that its residual takes.
  friend SUMFACT_INLINE constexpr bool operator==(const Dual& a, const Dual& b) {
    return a.value == b.value;
  }
  friend SUMFACT_INLINE constexpr bool operator<(const Dual& a, const Dual& b) {
    return a.value < b.value;
  }
  friend SUMFACT_INLINE constexpr bool operator<=(const Dual& a, const Dual& b) {
    return a.value <= b.value;
  }
  friend SUMFACT_INLINE constexpr bool operator>(const Dual& a, const Dual& b) { return b < a; }
  friend SUMFACT_INLINE constexpr bool operator>=(const Dual& a, const Dual& b) { return b <= a; }
  ///@}

  ///@{
  /// The function of `<cmath>`, with its derivative.
  friend SUMFACT_INLINE Dual sqrt(const Dual& x) {
    const Scalar root = std::sqrt(x.value);
    return x.through(root, 1 / (2 * root));
  }
  friend SUMFACT_INLINE Dual cbrt(const Dual& x) {
    const Scalar root = std::cbrt(x.value);
    return x.through(root, 1 / (3 * root * root));
  }
  friend SUMFACT_INLINE Dual exp(const Dual& x) {
    const Scalar result = std::exp(x.value);
    return x.through(result, result);
  }
  friend SUMFACT_INLINE Dual log(const Dual& x) {
    return x.through(std::log(x.value), 1 / x.value);
  }
  friend SUMFACT_INLINE Dual sin(const Dual& x) {
    return x.through(std::sin(x.value), std::cos(x.value));
  }
  friend SUMFACT_INLINE Dual cos(const Dual& x) {
    return x.through(std::cos(x.value), -std::sin(x.value));
  }
  friend SUMFACT_INLINE Dual tan(const Dual& x) {
    const Scalar result = std::tan(x.value);
    return x.through(result, 1 + result * result);
  }
  friend SUMFACT_INLINE Dual asin(const Dual& x) {
    return x.through(std::asin(x.value), 1 / std::sqrt((1 - x.value) * (1 + x.value)));
  }
  friend SUMFACT_INLINE Dual acos(const Dual& x) { return {std::acos(x.value), -asin(x).slope}; }
  friend SUMFACT_INLINE Dual atan(const Dual& x) {
    return x.through(std::atan(x.value), 1 / (1 + x.value * x.value));
  }
  friend SUMFACT_INLINE Dual atan2(const Dual& y, const Dual& x) {
    const Scalar radius = std::hypot(x.value, y.value);
    return {std::atan2(y.value, x.value),
            chain(x.value / radius / radius, y.slope) - chain(y.value / radius / radius, x.slope)};
  }
  friend SUMFACT_INLINE Dual sinh(const Dual& x) {
    return x.through(std::sinh(x.value), std::cosh(x.value));
  }
  friend SUMFACT_INLINE Dual cosh(const Dual& x) {
    return x.through(std::cosh(x.value), std::sinh(x.value));
  }
  friend SUMFACT_INLINE Dual tanh(const Dual& x) {
    const Scalar inverse = 1 / std::cosh(x.value);  // 1 - tanh^2 would cancel for a large x.
    return x.through(std::tanh(x.value), inverse * inverse);
  }
  ///@}

  /// The base may be negative as long as the exponent has no slope.
  friend SUMFACT_INLINE Dual pow(const Dual& x, const Dual& y) {
    const Scalar result = std::pow(x.value, y.value);
    const Scalar by_base = chain(std::pow(x.value, y.value - 1), y.value * x.slope);
    return {result, y.slope == 0 ? by_base : by_base + chain(std::log(x.value), result * y.slope)};
  }

  /// At the origin its slope is zero, as that of `norm` is.
  friend SUMFACT_INLINE Dual hypot(const Dual& x, const Dual& y) {
    const Scalar radius = std::hypot(x.value, y.value);
    return {radius, radius == 0 ? 0 : x.value / radius * x.slope + y.value / radius * y.slope};
  }

  ///@{
  /// At a kink it takes the slope of x, which keeps the slope linear.
  friend SUMFACT_INLINE Dual abs(const Dual& x) {
    return {std::abs(x.value), x.value < 0 ? -x.slope : x.slope};
  }
  friend SUMFACT_INLINE Dual fabs(const Dual& x) { return abs(x); }
  friend SUMFACT_INLINE Dual fmin(const Dual& x, const Dual& y) { return -fmax(-x, -y); }
  friend SUMFACT_INLINE Dual fmax(const Dual& x, const Dual& y) {
    const Scalar result = std::fmax(x.value, y.value);
    return {result, result == x.value ? x.slope : y.slope};
  }
  ///@}

 private:
  /// The chain rule, in which a slope of zero wins over a derivative that is not finite. It masks
  /// bits, since GCC would make a branch of a condition, and then not vectorize the physics.
  SUMFACT_INLINE static constexpr Scalar chain(Scalar derivative, Scalar inner) {
    using Bits = std::conditional_t<sizeof(Scalar) == sizeof(int), int, long long>;
    const Bits mask = -static_cast<Bits>(inner != 0);
    return __builtin_bit_cast(Scalar, __builtin_bit_cast(Bits, derivative * inner) & mask);
  }

  SUMFACT_INLINE constexpr Dual through(Scalar result, Scalar derivative) const {
    return {result, chain(derivative, slope)};
  }
};

}  // namespace sumfact
