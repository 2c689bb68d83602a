// Users' arbitrary points, and the values at them, as kernels see them.
//
// A set of points has one of two layouts. A ragged set lists the points of all elements one after
// another, with an offset for each element. A padded set gives each element the same number of
// slots, with a count of how many of them hold points.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>

namespace sumfact::detail {

/// An array over the points, as a pointer with strides. A ragged array numbers its points across
/// all elements, and so has stride 0 between elements.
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

/// The most elements that a set of points may have. Kernels read the element of each point along
/// with its coordinates, so it is stored in 32 bits to save bandwidth.
inline constexpr Index max_cloud_elements = (Index{1} << 31) - 1;

/// A set of points in either layout. An `index` below counts all points if the set is ragged, and
/// all slots if it is padded.
template <class Scalar>
struct Cloud {
  /// The points of one element, as a range of the point index of a PointField.
  struct Run {
    Index first;
    Index count;
  };

  /// The element and point indices at which a PointField holds a point.
  struct Location {
    Index row;  ///< The element if padded, and 0 if ragged, where the element has no stride.
    Index point;
    bool exists;  ///< False for a slot that holds no point.
  };

  PointField<const Scalar> x;  ///< The reference coordinates, with one direction for each axis.
  Index elements;
  Index size;           ///< The number of all points if ragged, or of all slots if padded.
  Index slots;          ///< The number of slots in an element if padded, or -1 if ragged.
  const Index* bounds;  ///< The elements' offsets if ragged, or their counts of points if padded.
  const int* owners;    ///< If ragged, the element of each point.

  SUMFACT_INLINE bool padded() const { return slots >= 0; }

  /// The points of an element.
  SUMFACT_INLINE Run run(Index e) const {
    return padded() ? Run{0, bounds[e]} : Run{bounds[e], bounds[e + 1] - bounds[e]};
  }

  /// The element that a point or slot belongs to.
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

/// The work of one apply at points. Both flows use this type, so neither side is const, but a
/// forward kernel writes only `values` and `gradients`, and a transposed one only `nodes`.
template <class Scalar>
struct PointWork {
  Cloud<Scalar> cloud;
  ItemArray<Scalar> nodes;       ///< Its groups are the elements, and its items the components.
  PointField<Scalar> values;     ///< Null if the verb has only gradients.
  PointField<Scalar> gradients;  ///< Null if the verb has only values.
  Index components;
  Update update;
};

}  // namespace sumfact::detail
