// What stands behind Points and PaddedPoints.
#pragma once

#include <memory>

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/views.hpp>

namespace sumfact {
template <class Scalar, class Exec>
class TensorBasis;
}  // namespace sumfact

namespace sumfact::detail {

/// What both kinds of points are.
template <class Scalar, class Exec>
class PointSet {
 public:
  /// Rank 2 makes `x` ragged, and rank 3 padded. `owner` keeps it alive.
  PointSet(const Exec& exec, const Array<const Scalar>& coordinates,
           std::shared_ptr<const void> owner, const Integers& bounds);

  Array<const Scalar> x;
  Cloud<Scalar> cloud;
  int device;
  std::shared_ptr<const void> owners[3];  ///< Of x and of the cloud's arrays.
};

/// `Rank` is that of x, and of the values of a field with components.
template <class Scalar, class Exec, int Rank>
class PointsOfRank {
 protected:
  template <class Coordinates, class Bounds>
  PointsOfRank(const Exec& exec, const Coordinates& x, const Bounds& bounds)
      : set_(std::make_shared<const PointSet<Scalar, Exec>>(exec, array_of<const Scalar, Exec>(x),
                                                            std::make_shared<Coordinates>(x),
                                                            integers_of<Exec>(bounds))) {
    static_assert(rank_of<Coordinates>() == Rank,
                  "sumfact: x must be (point, dir) for Points, (elem, dir, slot) for PaddedPoints");
    static_assert(rank_of<Bounds>() == 1, "sumfact: offsets and counts must have rank 1");
  }

  // With no move, no set is ever left empty.
  PointsOfRank(const PointsOfRank&) = default;
  PointsOfRank& operator=(const PointsOfRank&) = default;
  ~PointsOfRank() = default;

 private:
  template <class, class>
  friend class sumfact::TensorBasis;

  std::shared_ptr<const PointSet<Scalar, Exec>> set_;
};

}  // namespace sumfact::detail
