// The sides of elements that make up a face, as kernels have them.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// One side of an element, and how the element is reoriented to be evaluated there: see
/// faces/orientation.hpp and faces/simplex.hpp.
struct FaceSide {
  /// The ways in which one square can lie on another. Bits 0 and 1 of a way say whether each axis
  /// along the face is reversed, and bit 2 whether the two are swapped. A triangle has only six,
  /// of which the last three mirror it. A first side has way 0.
  static constexpr int ways = 8;

  /// The sides of a simplex count on from the six of a cube.
  static constexpr int first_of_simplex = 6;
  static constexpr int sides = first_of_simplex + 4;
  static constexpr int orientations = sides * ways;

  int element;
  int orientation;  ///< `ways * side() + way`.

  SUMFACT_INLINE constexpr int side() const { return quotient(orientation, ways); }
  SUMFACT_INLINE constexpr bool is_of_simplex() const { return side() >= first_of_simplex; }

  /// As a user counts it: 2 * axis, plus 1 at its upper end, or else the opposite vertex.
  SUMFACT_INLINE constexpr int number() const {
    return side() - (is_of_simplex() ? first_of_simplex : 0);
  }

  /// The element's own axis that leaves the face. A simplex's side 0 is left by all, and gives 0.
  SUMFACT_INLINE constexpr int across() const {
    return is_of_simplex() ? larger(0, number() - 1) : side() / 2;
  }

  /// Whether that axis points out of the element there.
  SUMFACT_INLINE constexpr bool is_upper() const {
    return is_of_simplex() ? number() == 0 : (side() & 1) != 0;
  }

  SUMFACT_INLINE constexpr int num_corners(int dim) const {
    return is_of_simplex() ? dim : 1 << (dim - 1);
  }

  SUMFACT_INLINE constexpr int num_ways(int dim) const {
    return dim < 3 ? dim : is_of_simplex() ? 6 : ways;
  }

  /// The tensor element's own axis that becomes reoriented axis `a`. The last reoriented axis
  /// crosses the face.
  SUMFACT_INLINE constexpr int axis(int dim, int a) const {
    const int along = (orientation & 4) != 0 ? 1 - a : a;
    return a == dim - 1 ? across() : along + (along >= across() ? 1 : 0);
  }

  /// Whether reoriented axis `a` runs against the element's own.
  SUMFACT_INLINE constexpr bool is_reversed(int dim, int a) const {
    return ((a == dim - 1 ? side() : orientation >> a) & 1) != 0;
  }

  /// The element's corner that is corner `k` of the face. Bit d of either is the end of axis d,
  /// except in a simplex, where both count vertices.
  SUMFACT_INLINE constexpr int corner(int dim, int k) const {
    if (const int way = orientation % ways; is_of_simplex()) {
      const int in_face = (way < 3 ? way + k : way - k) % dim;
      return in_face + (in_face >= number() ? 1 : 0);
    }
    int own = 0;
    for (int a = 0; a < dim; ++a) {
      own |= ((k >> a & 1) ^ (is_reversed(dim, a) ? 1 : 0)) << axis(dim, a);
    }
    return own;
  }

  /// It is 1 if reorienting keeps the sign of det J, and -1 if it mirrors the element.
  SUMFACT_INLINE constexpr int determinant(int dim) const {
    if (is_of_simplex()) {
      const bool mirrors = orientation % ways >= num_ways(dim) / 2;
      return (dim - number() + (mirrors ? 1 : 0)) % 2 == 0 ? 1 : -1;
    }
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

  static constexpr int orientation_pairs = FaceSide::sides * FaceSide::orientations;

  /// A face of no element in particular, with these `orientations()`.
  static constexpr Face with_orientations(int orientations) {
    return {0,
            {{0, orientations / FaceSide::orientations * FaceSide::ways},
             {0, orientations % FaceSide::orientations}}};
  }
};

}  // namespace sumfact::detail
