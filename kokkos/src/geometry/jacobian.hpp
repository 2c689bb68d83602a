// What the set-up of cells and of faces does with the Jacobian at one point: judge it, and store
// its map. The arithmetic is in double, whatever the scalar type of the mesh.
#pragma once

#include <sumfact/detail/geometry/defect.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>

#include "geometry/shape.hpp"

namespace sumfact::detail {

/// Kahan's determinant of a 2 x 2 matrix, which is right to its last digits however much cancels.
struct CompensatedMinor {
  KOKKOS_FUNCTION double operator()(double a, double b, double c, double d) const {
    const double product = b * c;
    return std::fma(a, d, -product) + std::fma(-b, c, product);
  }
};

template <int N>
KOKKOS_FORCEINLINE_FUNCTION Tensor<double, N> magnitudes(const Tensor<double, N>& a) {
  return tabulate<N>([&](int i) { return std::abs(a[i]); });
}

/// The sum of the magnitudes in each row. Unlike a Euclidean norm, it cannot overflow first.
template <int N>
KOKKOS_FORCEINLINE_FUNCTION Tensor<double, N> row_sums(const Tensor<double, N, N>& a) {
  return tabulate<N>([&](int i) { return sum_over<N>([&](int j) { return std::abs(a[i][j]); }); });
}

template <int N>
KOKKOS_FORCEINLINE_FUNCTION double total_magnitude(const Tensor<double, N, N>& a) {
  const Tensor<double, N> sums = row_sums(a);
  return sum_over<N>([&](int i) { return sums[i]; });
}

/// Within these, no product that an operator forms of a map leaves the range of its scalar type.
struct MapRange {
  double least_det;
  double most_det;
  double most_entry;  ///< Of J, and of its inverse.
};

/// Where the kernels of a set-up write.
template <class Scalar>
struct MapTarget {
  MapEntries layout;
  const MapHandle* handles;
  Scalar* entries;
  Scalar* positions;   ///< As in Maps.
  const Scalar* rule;  ///< Likewise.
  int points;
  int anchor;  ///< The point at the centre if it is the only one that is pinned, or else -1.
  MapRange range;
  signed char* orientations;  ///< The sign of det J in each cell.
  Index* least_report;

  KOKKOS_FUNCTION void report(Index item, Defect defect, int side, Index point) const {
    if (defect != Defect::none) {
      Kokkos::atomic_fetch_min(
          least_report,
          DefectReport{static_cast<int>(item), defect, side, static_cast<int>(point)}.number());
    }
  }

  /// Stores coordinate `i` of a point's position where the kind of its element keeps it, if it
  /// does.
  KOKKOS_FUNCTION void put_position(Index item, int i, Index q, Scalar x) const {
    const MapKind kind = handles[item].kind();
    Scalar* const map = entries + handles[item].start();
    if (kind == MapKind::curved || kind == MapKind::skewed) {
      map[Index{layout.position(i)} * points + q] = x;
    } else if (positions != nullptr) {
      positions[(item * layout.dim + i) * points + q] = x;
    } else if (q == anchor) {
      map[kind == MapKind::affine ? layout.position(i) : layout.coefficient(0, i)] = x;
    }
  }
};

template <int Dim>
struct Jacobian {
  using Matrix = Tensor<double, Dim, Dim>;

  Matrix matrix;  ///< [dir][axis]
  Matrix minors;
  double det;

  /// An affine element may be skewed too.
  KOKKOS_FORCEINLINE_FUNCTION Jacobian(const Matrix& given, MapKind kind)
      : matrix(given),
        minors(kind == MapKind::skewed || kind == MapKind::affine
                   ? cofactors(given, CompensatedMinor{})
                   : cofactors(given)),
        det(dot(given[0], minors[0])) {}

  /// Its rows are the gradients of the reference coordinates.
  KOKKOS_FORCEINLINE_FUNCTION Matrix inverse() const { return 1 / det * transpose(minors); }

  /// How far det J may be off, if the derivatives of each coordinate are off by `noise`.
  KOKKOS_FORCEINLINE_FUNCTION double rounding(const Tensor<double, Dim>& noise) const {
    return dot(noise, row_sums(minors));
  }

  /// The comparisons fail for NaN, and none is skipped, so that a host can vectorize them.
  KOKKOS_FORCEINLINE_FUNCTION bool is_sound(const Tensor<double, Dim>& noise, double sign,
                                            const MapRange& range) const {
    const double volume = sign * det;
    const bool is_large = volume > larger(rounding(noise), range.least_det);
    const bool is_small = volume <= range.most_det;
    const bool fits = total_magnitude(matrix) <= range.most_entry;
    const bool inverse_fits = total_magnitude(minors) <= range.most_entry * volume;
    return int{is_large} + int{is_small} + int{fits} + int{inverse_fits} == 4;
  }

  KOKKOS_FUNCTION Defect defect(const Tensor<double, Dim>& noise, double sign,
                                const MapRange& range) const {
    const bool is_finite = total_magnitude(matrix) - total_magnitude(matrix) == 0;
    return is_sound(noise, sign, range)                                ? Defect::none
           : !is_finite                                                ? Defect::not_finite
           : is_sound(noise, -sign, range)                             ? Defect::inverted
           : std::abs(det) <= smaller(rounding(noise), range.most_det) ? Defect::degenerate
                                                                       : Defect::out_of_range;
  }

  /// Calls `put(number, value)` for each of its entries in a map of this kind, as MapEntries
  /// numbers them.
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(MapEntries layout, MapKind kind, int side,
                                         const Put& put) const {
    const Matrix inverted = inverse();
    put(layout.determinant(side), layout.part == MeshPart::cells ? std::abs(det) : det);
    tabulate<Dim, Dim>([&](int a, int i) {
      put(layout.inverse(a, i, side), inverted[a][i]);
      if (kind != MapKind::curved) {
        put(layout.jacobian(i, a, side), matrix[i][a]);
      }
      return 0;
    });
  }
};

/// How far the derivatives of coordinates of these magnitudes may be off. One rounding is for the
/// coordinates themselves, and one for the sums of the basis.
template <class Scalar, int Dim>
KOKKOS_FUNCTION Tensor<double, Dim> noise_of(const Tensor<double, Dim>& largest, Gains gains) {
  return 2 * epsilon_of<Scalar> * larger(gains.of_values, gains.of_gradients) * largest;
}

}  // namespace sumfact::detail
