// Sets of arbitrary points in elements, for the verbs of a TensorBasis.
#pragma once

#include <Kokkos_Core.hpp>

#include <sumfact/detail/points/point_set.hpp>

namespace sumfact {

/// Ragged points: element e owns points offsets(e) to offsets(e + 1) - 1.
///
/// It aliases x(point, dir), in reference coordinates, so points may move within their elements.
/// It keeps a copy of the offsets, which are E + 1 ints or std::int64_ts that start at 0, never
/// fall, and end within x. Making one allocates and fences `exec`, and throws std::invalid_argument
/// naming the first bad element.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Points : public detail::PointsOfRank<Scalar, Exec, 2> {
 public:
  template <class Coordinates, class Offsets>
  Points(const Exec& exec, const Coordinates& x, const Offsets& offsets)
      : detail::PointsOfRank<Scalar, Exec, 2>(exec, x, offsets) {}
};

/// Padded points: element e uses the first counts(e) slots of x(elem, dir, slot). The other slots
/// are never read or written, in any array. Otherwise like Points.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class PaddedPoints : public detail::PointsOfRank<Scalar, Exec, 3> {
 public:
  template <class Coordinates, class Counts>
  PaddedPoints(const Exec& exec, const Coordinates& x, const Counts& counts)
      : detail::PointsOfRank<Scalar, Exec, 3>(exec, x, counts) {}
};

}  // namespace sumfact
