// Small vectors and matrices whose sizes are constants, for the algebra at one point. They work on
// hosts and GPUs alike. See docs/physics.md.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact {

/// Tensor<T, N> is a vector, and Tensor<T, M, N> a matrix of M rows that is read as t[i][j]. It
/// starts at zero, and takes a list of its entries or rows:
///
///     Tensor<double, 2, 2> quarter_turn{{{0, -1}, {1, 0}}};
///
/// It converts to a tensor of other entries as those do, such as from scalars to Duals.
template <class T, int... Extents>
struct Tensor;

namespace detail {

template <class T>
inline constexpr bool is_tensor = false;

template <class T, int... Extents>
inline constexpr bool is_tensor<Tensor<T, Extents...>> = true;

template <class T>
concept Number = !is_tensor<T>;

template <class To, class From>
concept ConvertsFrom = std::is_convertible_v<From, To> && !std::is_integral_v<To>;

/// The tensor with N entries, or N rows, of this type.
template <class Entry, int N>
struct Stack {
  using Type = Tensor<Entry, N>;
};

template <class T, int Columns, int N>
struct Stack<Tensor<T, Columns>, N> {
  using Type = Tensor<T, N, Columns>;
};

// The algebra expands lists of indices and has no loops. A host's compiler vectorizes a physics
// over its points only if no other loop is left in it, and it does not unroll deep nests by itself.

SUMFACT_CALLS_EITHER_SIDE
template <class Entry, int... I>
SUMFACT_INLINE constexpr auto tabulate_each(const Entry& entry, std::integer_sequence<int, I...>) {
  return typename Stack<decltype(entry(0)), sizeof...(I)>::Type{{entry(I)...}};
}

SUMFACT_CALLS_EITHER_SIDE
template <class Term, int... I>
SUMFACT_INLINE constexpr auto sum_each(const Term& term, std::integer_sequence<int, I...>) {
  return (... + term(I));
}

SUMFACT_CALLS_EITHER_SIDE
template <class Visit, int... I>
SUMFACT_INLINE constexpr void visit_each(const Visit& visit, std::integer_sequence<int, I...>) {
  (visit(I), ...);
}

template <int N, class Visit>
SUMFACT_INLINE constexpr void each_index(const Visit& visit) {
  visit_each(visit, std::make_integer_sequence<int, N>{});
}

/// The vector whose entries are `entry(i)`, or the matrix with those rows.
template <int N, class Entry>
SUMFACT_INLINE constexpr auto tabulate(const Entry& entry) {
  return tabulate_each(entry, std::make_integer_sequence<int, N>{});
}

/// The matrix whose entries are `entry(i, j)`.
template <int M, int N, class Entry>
SUMFACT_INLINE constexpr auto tabulate(const Entry& entry) {
  return tabulate<M>([&](int i) { return tabulate<N>([&](int j) { return entry(i, j); }); });
}

template <int N, class Term>
SUMFACT_INLINE constexpr auto sum_over(const Term& term) {
  return sum_each(term, std::make_integer_sequence<int, N>{});
}

}  // namespace detail

/// A vector of N entries.
template <class T, int N>
struct Tensor<T, N> {
  T entries[N] = {};  ///< They start at zero.

  ///@{
  /// An entry. The index is not checked.
  SUMFACT_INLINE constexpr T& operator[](int i) { return entries[i]; }
  SUMFACT_INLINE constexpr const T& operator[](int i) const { return entries[i]; }
  ///@}

  /// Converts each entry, though never to an integer.
  template <detail::ConvertsFrom<T> Other>
  // NOLINTNEXTLINE(google-explicit-constructor): it converts as its entries do.
  SUMFACT_INLINE constexpr operator Tensor<Other, N>() const {
    return detail::tabulate<N>([&](int i) { return Other(entries[i]); });
  }
};

/// A matrix of M rows and N columns.
template <class T, int M, int N>
struct Tensor<T, M, N> {
  Tensor<T, N> rows[M] = {};  ///< They start at zero.

  ///@{
  /// A row. The index is not checked.
  SUMFACT_INLINE constexpr Tensor<T, N>& operator[](int i) { return rows[i]; }
  SUMFACT_INLINE constexpr const Tensor<T, N>& operator[](int i) const { return rows[i]; }
  ///@}

  /// Converts each entry, though never to an integer.
  template <detail::ConvertsFrom<T> Other>
  // NOLINTNEXTLINE(google-explicit-constructor): it converts as its entries do.
  SUMFACT_INLINE constexpr operator Tensor<Other, M, N>() const {
    return detail::tabulate<M, N>([&](int i, int j) { return Other(rows[i][j]); });
  }
};

namespace detail {

/// A plain number takes the precision of the tensor that it scales, so that `2.0 * a` keeps float.
template <class S, class T>
using FactorOf = std::conditional_t<std::is_arithmetic_v<S> && std::is_floating_point_v<T>, T, S>;

/// The determinant of the matrix with the rows (a, b) and (c, d).
struct PlainMinor {
  template <class T>
  SUMFACT_INLINE constexpr T operator()(const T& a, const T& b, const T& c, const T& d) const {
    return a * d - b * c;
  }
};

/// The signed minors of a matrix, which are its determinant times its inverse transpose.
template <class T, int N, class Minor = PlainMinor>
SUMFACT_INLINE constexpr Tensor<T, N, N> cofactors([[maybe_unused]] const Tensor<T, N, N>& a,
                                                   [[maybe_unused]] Minor minor_of = {}) {
  static_assert(N <= 3, "sumfact: det and inverse take matrices of up to 3 x 3");
  if constexpr (N == 3) {
    return tabulate<3, 3>([&](int i, int j) {
      return minor_of(a[(i + 1) % 3][(j + 1) % 3], a[(i + 1) % 3][(j + 2) % 3],
                      a[(i + 2) % 3][(j + 1) % 3], a[(i + 2) % 3][(j + 2) % 3]);
    });
  } else if constexpr (N == 2) {
    return tabulate<2, 2>(
        [&](int i, int j) { return i == j ? a[1 - i][1 - j] : -a[1 - i][1 - j]; });
  } else {
    return tabulate<1, 1>([](int /*i*/, int /*j*/) { return T(1); });
  }
}

}  // namespace detail

/// The sum, entry by entry.
template <class A, class B, int M, int... N>
SUMFACT_INLINE constexpr auto operator+(const Tensor<A, M, N...>& a, const Tensor<B, M, N...>& b) {
  return detail::tabulate<M>([&](int i) { return a[i] + b[i]; });
}

/// The difference, entry by entry.
template <class A, class B, int M, int... N>
SUMFACT_INLINE constexpr auto operator-(const Tensor<A, M, N...>& a, const Tensor<B, M, N...>& b) {
  return detail::tabulate<M>([&](int i) { return a[i] - b[i]; });
}

/// The negative.
template <class T, int M, int... N>
SUMFACT_INLINE constexpr Tensor<T, M, N...> operator-(const Tensor<T, M, N...>& a) {
  return detail::tabulate<M>([&](int i) { return -a[i]; });
}

/// Scales each entry. A plain number takes the precision of the tensor.
template <detail::Number S, class T, int M, int... N>
SUMFACT_INLINE constexpr auto operator*(const S& factor, const Tensor<T, M, N...>& a) {
  return detail::tabulate<M>([&](int i) { return detail::FactorOf<S, T>(factor) * a[i]; });
}

/// The same, with the factor on the right.
template <detail::Number S, class T, int M, int... N>
SUMFACT_INLINE constexpr auto operator*(const Tensor<T, M, N...>& a, const S& factor) {
  return factor * a;
}

/// Divides each entry.
template <detail::Number S, class T, int M, int... N>
SUMFACT_INLINE constexpr auto operator/(const Tensor<T, M, N...>& a, const S& divisor) {
  return detail::tabulate<M>([&](int i) { return a[i] / detail::FactorOf<S, T>(divisor); });
}

/// Adds in place.
template <class A, class B, int... N>
SUMFACT_INLINE constexpr Tensor<A, N...>& operator+=(Tensor<A, N...>& a, const Tensor<B, N...>& b) {
  return a = a + b;
}

/// Subtracts in place.
template <class A, class B, int... N>
SUMFACT_INLINE constexpr Tensor<A, N...>& operator-=(Tensor<A, N...>& a, const Tensor<B, N...>& b) {
  return a = a - b;
}

/// Scales in place.
template <detail::Number S, class T, int... N>
SUMFACT_INLINE constexpr Tensor<T, N...>& operator*=(Tensor<T, N...>& a, const S& factor) {
  return a = factor * a;
}

/// Divides in place.
template <detail::Number S, class T, int... N>
SUMFACT_INLINE constexpr Tensor<T, N...>& operator/=(Tensor<T, N...>& a, const S& divisor) {
  return a = a / divisor;
}

/// The product of a matrix and a vector.
template <class A, class B, int M, int K>
SUMFACT_INLINE constexpr auto operator*(const Tensor<A, M, K>& a, const Tensor<B, K>& b) {
  return detail::tabulate<M>(
      [&](int i) { return detail::sum_over<K>([&](int k) { return a[i][k] * b[k]; }); });
}

/// The product of two matrices.
template <class A, class B, int M, int K, int N>
SUMFACT_INLINE constexpr auto operator*(const Tensor<A, M, K>& a, const Tensor<B, K, N>& b) {
  return detail::tabulate<M, N>(
      [&](int i, int j) { return detail::sum_over<K>([&](int k) { return a[i][k] * b[k][j]; }); });
}

/// The scalar product.
template <class A, class B, int N>
SUMFACT_INLINE constexpr auto dot(const Tensor<A, N>& a, const Tensor<B, N>& b) {
  return detail::sum_over<N>([&](int i) { return a[i] * b[i]; });
}

/// The double contraction of two matrices, which sums the products of all their entries.
template <class A, class B, int M, int N>
SUMFACT_INLINE constexpr auto dot(const Tensor<A, M, N>& a, const Tensor<B, M, N>& b) {
  return detail::sum_over<M>([&](int i) { return dot(a[i], b[i]); });
}

/// The Euclidean norm of a vector, and the Frobenius norm of a matrix.
template <class T, int... N>
SUMFACT_INLINE T norm(const Tensor<T, N...>& a) {
  using std::sqrt;
  return sqrt(dot(a, a));
}

/// The matrix whose entries are a[i] * b[j].
template <class A, class B, int M, int N>
SUMFACT_INLINE constexpr auto outer(const Tensor<A, M>& a, const Tensor<B, N>& b) {
  return detail::tabulate<M, N>([&](int i, int j) { return a[i] * b[j]; });
}

/// The cross product.
template <class A, class B>
SUMFACT_INLINE constexpr auto cross(const Tensor<A, 3>& a, const Tensor<B, 3>& b) {
  return detail::tabulate<3>(
      [&](int i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]; });
}

/// The matrix whose entries are a[j][i].
template <class T, int M, int N>
SUMFACT_INLINE constexpr Tensor<T, N, M> transpose(const Tensor<T, M, N>& a) {
  return detail::tabulate<N, M>([&](int i, int j) { return a[j][i]; });
}

/// The mean of a matrix and its transpose.
template <class T, int N>
SUMFACT_INLINE constexpr Tensor<T, N, N> sym(const Tensor<T, N, N>& a) {
  return detail::tabulate<N, N>(
      [&](int i, int j) { return i == j ? a[i][i] : T((a[i][j] + a[j][i]) / 2); });
}

/// The sum of the diagonal.
template <class T, int N>
SUMFACT_INLINE constexpr T trace(const Tensor<T, N, N>& a) {
  return detail::sum_over<N>([&](int i) { return a[i][i]; });
}

/// The determinant of a matrix of up to 3 x 3.
template <class T, int N>
SUMFACT_INLINE constexpr T det(const Tensor<T, N, N>& a) {
  return dot(a[0], detail::cofactors(a)[0]);
}

/// The inverse of a matrix of up to 3 x 3. That of a singular one is not finite.
template <class T, int N>
SUMFACT_INLINE constexpr Tensor<T, N, N> inverse(const Tensor<T, N, N>& a) {
  static_assert(!std::is_integral_v<T>, "sumfact: the inverse of integers is no Tensor of them");
  return 1 / det(a) * transpose(detail::cofactors(a));
}

/// The N x N identity.
template <class T, int N>
SUMFACT_INLINE constexpr Tensor<T, N, N> identity() {
  return detail::tabulate<N, N>([](int i, int j) { return T(i == j ? 1 : 0); });
}

/// A copy of an array of rank 1 or 2, such as `u.value` or `u.grad`.
template <class T, int N>
SUMFACT_INLINE constexpr auto as_tensor(const T (&array)[N]) {
  if constexpr (std::is_array_v<T>) {
    return detail::tabulate<N>([&](int i) { return as_tensor(array[i]); });
  } else {
    return detail::tabulate<N>([&](int i) { return array[i]; });
  }
}

/// Copies a vector to an array of its extents.
template <class A, class B, int N>
SUMFACT_INLINE constexpr void assign(A (&array)[N], const Tensor<B, N>& a) {
  detail::each_index<N>([&](int i) { array[i] = a[i]; });
}

/// Copies a matrix to an array of its extents.
template <class A, class B, int M, int N>
SUMFACT_INLINE constexpr void assign(A (&array)[M][N], const Tensor<B, M, N>& a) {
  detail::each_index<M>([&](int i) { assign(array[i], a[i]); });
}

}  // namespace sumfact
