// Sets of arbitrary points within elements, such as particles, at which the verbs of a TensorBasis
// can be applied. The two kinds differ in how the points of the elements are laid out.
#pragma once

#include <Kokkos_Core.hpp>

#include <sumfact/detail/points/point_set.hpp>

namespace sumfact {

/// Ragged points: the points of all elements are numbered consecutively, and element e has points
/// offsets(e) to offsets(e + 1) - 1.
///
/// A set shares the View of its coordinates, so you may move points within their elements between
/// verbs. It keeps its own copy of the offsets, so when those change, make a new set. It is cheap
/// to copy, and like a View must be destroyed before Kokkos is finalized.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Points : public detail::PointsOfRank<Scalar, Exec, 2> {
 public:
  /// `x(point, dir)` holds the coordinates in the reference element. `offsets` is a View of int or
  /// std::int64_t with one entry more than there are elements. `exec` must be able to reach both.
  ///
  /// Allocates, launches kernels and fences `exec`. Throws std::invalid_argument, naming the first
  /// bad element, unless the offsets start at 0, never decrease, and are at most the number of
  /// points in x. It also throws that if there are no offsets, or 2^31 or more elements.
  template <class Coordinates, class Offsets>
  Points(const Exec& exec, const Coordinates& x, const Offsets& offsets)
      : detail::PointsOfRank<Scalar, Exec, 2>(exec, x, offsets) {}
};

/// Padded points: every element has the same number of slots, and element e uses the first
/// counts(e) of them. The other slots are never read or written, in any array.
///
/// Like Points, a set shares the View of its coordinates and keeps its own copy of the counts.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class PaddedPoints : public detail::PointsOfRank<Scalar, Exec, 3> {
 public:
  /// `x(elem, dir, slot)` holds the coordinates in the reference element. `counts(elem)` is a View
  /// of int or std::int64_t. `exec` must be able to reach both.
  ///
  /// Allocates, launches a kernel and waits for it. Throws std::invalid_argument, naming the first
  /// bad element, unless each count is from 0 to the number of slots. It also throws that unless
  /// there is one count for each element of x, and there are fewer than 2^31 elements.
  template <class Coordinates, class Counts>
  PaddedPoints(const Exec& exec, const Coordinates& x, const Counts& counts)
      : detail::PointsOfRank<Scalar, Exec, 3>(exec, x, counts) {}
};

}  // namespace sumfact
