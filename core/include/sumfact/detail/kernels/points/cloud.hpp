// Users' points, and the values at them, as kernels see them.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// A ragged array counts its points across elements, and has stride 0 between elements.
template <class T>
struct PointField {
  T* data;
  Index element;
  Index component;
  Index direction;
  Index point;

  SUMFACT_INLINE T& operator()(Index e, Index c, int d, Index p) const {
    return data[e * element + c * component + d * direction + p * point];
  }
};

/// The element of each point is read with its coordinates, so it is kept small.
inline constexpr Index max_cloud_elements = (Index{1} << 31) - 1;

template <class Scalar>
struct Cloud {
  struct Run {
    Index first;
    Index count;
  };

  struct Location {
    Index row;  ///< The element if padded, and 0 if ragged, where no array steps by elements.
    Index point;
    bool exists;
  };

  PointField<const Scalar> x;
  Index elements;
  Index size;           ///< All points, or all slots.
  Index slots;          ///< Of a padded element, or -1 if ragged.
  const Index* bounds;  ///< The offsets if ragged, the counts if padded.
  const int* owners;    ///< If ragged, the element of each point.

  SUMFACT_INLINE bool padded() const { return slots >= 0; }

  /// The points of an element.
  SUMFACT_INLINE Run run(Index e) const {
    return padded() ? Run{0, bounds[e]} : Run{bounds[e], bounds[e + 1] - bounds[e]};
  }

  /// The element of a place.
  SUMFACT_INLINE int owner(Index index) const {
    return padded() ? static_cast<int>(index / slots) : owners[index];
  }

  SUMFACT_INLINE Location locate(Index index) const {
    if (!padded()) {
      return {0, index, true};
    }
    const Index e = index / slots;
    return {e, index - e * slots, index - e * slots < bounds[e]};
  }
};

/// The work of one apply. Kernels write only the side that the flow leads to.
template <class Scalar>
struct PointWork {
  Cloud<Scalar> cloud;
  ItemArray<Scalar> nodes;       ///< Groups are elements, and items components.
  PointField<Scalar> values;     ///< Null where a verb has gradients alone.
  PointField<Scalar> gradients;  ///< Null where it has values alone.
  Index components;
  Update update;
};

}  // namespace sumfact::detail
