// The implementation that Points and PaddedPoints share.
#pragma once

#include <memory>

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/shared_state.hpp>
#include <sumfact/detail/views.hpp>

namespace sumfact::detail {

/// A checked set of ragged or padded points, with the types of the user's Views erased.
template <class Scalar, class Exec>
class PointSet {
 public:
  /// Coordinates of rank 2 make a ragged set, whose `bounds` are offsets. Those of rank 3 make a
  /// padded set, whose `bounds` are counts. `owner` keeps the coordinates alive. Allocates, waits
  /// for `exec`, and throws std::invalid_argument for invalid bounds.
  PointSet(const Exec& exec, const Array<const Scalar>& coordinates,
           std::shared_ptr<const void> owner, const Integers& bounds);

  Array<const Scalar> x;  ///< The coordinates, against which a verb checks its arguments.
  Cloud<Scalar> cloud;    ///< The set as kernels see it.
  int device;             ///< The device that it was made for.

  /// These keep alive the coordinates, the copy of the bounds, and the element of each ragged
  /// point.
  std::shared_ptr<const void> owners[3];
};

/// The base of Points (`Rank` 2) and PaddedPoints (`Rank` 3). `Rank` is that of the coordinates,
/// and also that of a field's values with their `comp` index, so a verb can check the ranks of its
/// Views at compile time.
template <class Scalar, class Exec, int Rank>
class PointsOfRank {
 protected:
  template <class Coordinates, class Bounds>
  PointsOfRank(const Exec& exec, const Coordinates& x, const Bounds& bounds)
      : impl_(std::make_shared<const PointSet<Scalar, Exec>>(exec, array_of<const Scalar, Exec>(x),
                                                             std::make_shared<Coordinates>(x),
                                                             integers_of<Exec>(bounds))) {
    static_assert(rank_of<Coordinates>() == Rank,
                  "sumfact: x must be (point, dir) for Points, (elem, dir, slot) for PaddedPoints");
    static_assert(rank_of<Bounds>() == 1, "sumfact: offsets and counts must have rank 1");
  }

  // Moving copies, so that no set is ever left empty.
  PointsOfRank(const PointsOfRank&) = default;
  PointsOfRank& operator=(const PointsOfRank&) = default;
  ~PointsOfRank() = default;

 private:
  friend struct SharedState;

  std::shared_ptr<const PointSet<Scalar, Exec>> impl_;
};

}  // namespace sumfact::detail
