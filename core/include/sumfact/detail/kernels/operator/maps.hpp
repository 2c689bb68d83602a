// How a Geometry stores the map from the reference element to each element of a mesh.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

enum class MeshPart { cells, boundary_faces, interior_faces };

/// What a Site says of a face: its row in the user's list, and its first element.
struct FaceName {
  int face;
  int element;
};

/// A cell is multilinear if its map is linear along each axis, as that of a hexahedron with
/// straight edges is. Finding its Jacobian at a point is then faster than reading it.
enum class MapKind { curved, affine, multilinear };

/// Numbers the entries of a map. A curved element has `curved_size()` of them at each point, stored
/// as (entry, point). An affine element has `affine_size()` of them, once. A multilinear one has
/// only its coefficients.
struct MapEntries {
  int dim;
  bool on_faces;

  /// The derivative of reference coordinate `a` by physical coordinate `i`.
  SUMFACT_INLINE constexpr int inverse(int a, int i) const { return a * dim + i; }

  /// The magnitude of det J, or on a face the surface measure.
  SUMFACT_INLINE constexpr int volume() const { return dim * dim; }

  /// Of the point. In an affine element, it is that of the reference element's centre.
  SUMFACT_INLINE constexpr int position(int i) const { return volume() + 1 + i; }

  /// Only a face has this.
  SUMFACT_INLINE constexpr int normal(int i) const { return position(dim) + i; }

  /// An affine element has J itself too, from which its positions follow.
  SUMFACT_INLINE constexpr int jacobian(int i, int a) const { return curved_size() + i * dim + a; }

  /// In coordinate `i`, that of the product of a point's offsets along a set of axes, which has a
  /// bit for each.
  SUMFACT_INLINE constexpr int coefficient(int axes, int i) const { return axes * dim + i; }

  SUMFACT_INLINE constexpr int multilinear_size() const { return coefficient(1 << dim, 0); }
  SUMFACT_INLINE constexpr int curved_size() const { return normal(on_faces ? dim : 0); }
  SUMFACT_INLINE constexpr int affine_size() const { return jacobian(dim, 0); }
};

/// Where an element's map starts, and its kind, in one word so that a kernel needs one load.
struct MapHandle {
  Index word;

  static constexpr MapHandle of(Index start, MapKind kind) { return {4 * start + index_of(kind)}; }

  SUMFACT_INLINE constexpr Index start() const { return word >> 2; }
  SUMFACT_INLINE constexpr MapKind kind() const { return static_cast<MapKind>(word & 3); }
};

/// The maps of consecutive elements, in the memory that kernels read.
template <class Scalar>
struct Maps {
  const MapHandle* handles = nullptr;
  const Scalar* entries = nullptr;

  /// The weights of the points, and then their offsets from the centre of the reference element, as
  /// (axis, point).
  const Scalar* rule = nullptr;
  int points = 0;
  int first_element = 0;

  const FaceName* faces = nullptr;        ///< On faces, for all of them from element 0 on.
  const Scalar* other_entries = nullptr;  ///< On interior ones, those of the second side.
};

}  // namespace sumfact::detail
