// The sides of elements that make up a face, as kernels have them.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// One side of an element, and how the element is turned to be evaluated there: see faces/turn.hpp.
struct FaceSide {
  /// The ways in which one square can lie on another. Bits 0 and 1 of a way say whether each axis
  /// along the face is reversed, and bit 2 whether the two are swapped. A first side has way 0.
  static constexpr int ways = 8;
  static constexpr int turns = 6 * ways;

  int element;
  int turn;  ///< `ways * side + way`, where a side is 2 * axis, plus 1 at its upper end.

  SUMFACT_INLINE constexpr int side() const { return quotient(turn, ways); }

  /// The element's own axis that becomes turned axis `a`. The last turned axis crosses the face.
  SUMFACT_INLINE constexpr int axis(int dim, int a) const {
    const int across = side() / 2;
    const int along = (turn & 4) != 0 ? 1 - a : a;
    return a == dim - 1 ? across : along + (along >= across ? 1 : 0);
  }

  /// Whether turned axis `a` runs against the element's own.
  SUMFACT_INLINE constexpr bool is_reversed(int dim, int a) const {
    return ((a == dim - 1 ? side() : turn >> a) & 1) != 0;
  }

  /// The element's corner that is corner `k` of the face. Bit d of either is the end of axis d.
  SUMFACT_INLINE constexpr int corner(int dim, int k) const {
    int own = 0;
    for (int a = 0; a < dim; ++a) {
      own |= ((k >> a & 1) ^ (is_reversed(dim, a) ? 1 : 0)) << axis(dim, a);
    }
    return own;
  }

  /// It is 1 if turning keeps the sign of det J, and -1 if it mirrors the element.
  SUMFACT_INLINE constexpr int determinant(int dim) const {
    const int exchanges = dim - 1 - side() / 2 + (turn >> 2 & 1);
    const int reversals = (side() & 1) + (turn & 1) + (turn >> 1 & 1);
    return (exchanges + reversals) % 2 == 0 ? 1 : -1;
  }
};

struct Face {
  int row;            ///< In the user's list.
  FaceSide sides[2];  ///< A boundary face has its one side twice.

  /// A number for how both sides are turned, below `turn_pairs`.
  SUMFACT_INLINE constexpr int turns() const {
    return sides[0].side() * FaceSide::turns + sides[1].turn;
  }

  static constexpr int turn_pairs = 6 * FaceSide::turns;

  /// A face of no element in particular, with these `turns()`.
  static constexpr Face with_turns(int turns) {
    return {0, {{0, turns / FaceSide::turns * FaceSide::ways}, {0, turns % FaceSide::turns}}};
  }
};

}  // namespace sumfact::detail
