// The sides of elements that make up a face, as kernels have them.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// One side of an element, and how the element is reoriented to be evaluated there: see
/// faces/orientation.hpp.
struct FaceSide {
  /// The ways in which one square can lie on another. Bits 0 and 1 of a way say whether each axis
  /// along the face is reversed, and bit 2 whether the two are swapped. A first side has way 0.
  static constexpr int ways = 8;
  static constexpr int orientations = 6 * ways;

  int element;
  int orientation;  ///< `ways * side + way`, where a side is 2 * axis, plus 1 at its upper end.

  SUMFACT_INLINE constexpr int side() const { return quotient(orientation, ways); }

  /// The element's own axis that becomes reoriented axis `a`. The last reoriented axis crosses the
  /// face.
  SUMFACT_INLINE constexpr int axis(int dim, int a) const {
    const int across = side() / 2;
    const int along = (orientation & 4) != 0 ? 1 - a : a;
    return a == dim - 1 ? across : along + (along >= across ? 1 : 0);
  }

  /// Whether reoriented axis `a` runs against the element's own.
  SUMFACT_INLINE constexpr bool is_reversed(int dim, int a) const {
    return ((a == dim - 1 ? side() : orientation >> a) & 1) != 0;
  }

  /// The element's corner that is corner `k` of the face. Bit d of either is the end of axis d.
  SUMFACT_INLINE constexpr int corner(int dim, int k) const {
    int own = 0;
    for (int a = 0; a < dim; ++a) {
      own |= ((k >> a & 1) ^ (is_reversed(dim, a) ? 1 : 0)) << axis(dim, a);
    }
    return own;
  }

  /// It is 1 if reorienting keeps the sign of det J, and -1 if it mirrors the element.
  SUMFACT_INLINE constexpr int determinant(int dim) const {
    const int exchanges = dim - 1 - side() / 2 + (orientation >> 2 & 1);
    const int reversals = (side() & 1) + (orientation & 1) + (orientation >> 1 & 1);
    return (exchanges + reversals) % 2 == 0 ? 1 : -1;
  }
};

struct Face {
  int row;            ///< In the user's list.
  FaceSide sides[2];  ///< A boundary face has its one side twice.

  /// A number for how both sides are reoriented, below `orientation_pairs`.
  SUMFACT_INLINE constexpr int orientations() const {
    return sides[0].side() * FaceSide::orientations + sides[1].orientation;
  }

  static constexpr int orientation_pairs = 6 * FaceSide::orientations;

  /// A face of no element in particular, with these `orientations()`.
  static constexpr Face with_orientations(int orientations) {
    return {0,
            {{0, orientations / FaceSide::orientations * FaceSide::ways},
             {0, orientations % FaceSide::orientations}}};
  }
};

}  // namespace sumfact::detail
