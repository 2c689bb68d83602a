// How a Geometry stores the map from the reference element to each element of a mesh.
#pragma once

#include <sumfact/detail/kernels/operator/face.hpp>

namespace sumfact::detail {

enum class MeshPart { cells, boundary_faces, interior_faces };

SUMFACT_INLINE constexpr int sides_of(MeshPart part) {
  return part == MeshPart::interior_faces ? 2 : 1;
}

enum class MapKind {
  /// It keeps the inverse Jacobian, the measure and the position at each point.
  curved,

  /// It keeps those once, with J itself, from which its positions follow.
  affine,

  /// A cell whose map is linear along each axis, as that of a hexahedron with straight edges is.
  /// Finding its Jacobian at a point from a few coefficients is faster than reading it.
  multilinear,

  /// A curved element whose axes lie nearly in one plane, as those of a sliver do. Finding J from
  /// its inverse would cancel digits there, so it keeps both at each point.
  skewed,
};

/// What all cells of a mesh have in common. A kernel for one such kind holds no code, and so no
/// registers, for the others.
enum class MeshKind {
  any,
  affine,
  multilinear,

  /// The mesh is drawn with three nodes on each axis, and most of its cells are curved. Beside its
  /// map, each cell then has the coefficients of its shape, which a GPU evaluates faster than it
  /// reads the Jacobians.
  quadratic,
};

inline constexpr MeshKind mesh_kinds[] = {MeshKind::any, MeshKind::affine, MeshKind::multilinear,
                                          MeshKind::quadratic};

/// The coefficients that a cell of a quadratic mesh keeps. They are padded for loads of 16 bytes.
SUMFACT_INLINE constexpr int quadratic_size(int dim) { return round_up(dim * power(3, dim), 4); }

/// Numbers the entries of a map. Those that are kept at each point are stored as (entry, point).
/// A face has the Jacobians of its reoriented elements, and `side` is 1 for the second of those.
struct MapEntries {
  int dim;
  MeshPart part;

  /// The derivative of reference coordinate `a` by physical coordinate `i`.
  SUMFACT_INLINE constexpr int inverse(int a, int i, int side = 0) const {
    return side * (dim * dim + 1) + a * dim + i;
  }

  /// The magnitude of det J, or on a face the surface measure.
  SUMFACT_INLINE constexpr int measure() const { return dim * dim; }

  /// Of the point. In an affine element, it is that from which the offsets of the points count.
  SUMFACT_INLINE constexpr int position(int i) const { return sides_of(part) * dim * dim + 1 + i; }

  /// Only a face has this.
  SUMFACT_INLINE constexpr int normal(int i) const { return position(dim) + i; }

  /// A cell has only its magnitude, and the sign is its orientation.
  SUMFACT_INLINE constexpr int determinant(int side) const {
    return part == MeshPart::cells ? measure() : normal(dim) + side;
  }

  SUMFACT_INLINE constexpr int curved_size() const {
    return part == MeshPart::cells ? position(dim) : determinant(sides_of(part));
  }

  /// Affine and skewed elements have J itself too.
  SUMFACT_INLINE constexpr int jacobian(int i, int a, int side = 0) const {
    return curved_size() + (side * dim + i) * dim + a;
  }

  SUMFACT_INLINE constexpr int affine_size() const { return jacobian(0, 0, sides_of(part)); }

  /// A multilinear cell has only these. In coordinate `i`, it is the coefficient of the product of
  /// a point's offsets along a set of axes, which has a bit for each.
  SUMFACT_INLINE constexpr int coefficient(int axes, int i) const { return axes * dim + i; }

  /// The scalars that one element keeps.
  SUMFACT_INLINE constexpr Index size(MapKind kind, Index points) const {
    return kind == MapKind::multilinear ? coefficient(1 << dim, 0)
           : kind == MapKind::affine    ? affine_size()
           : kind == MapKind::curved    ? curved_size() * points
                                        : affine_size() * points;
  }
};

/// Where an element's map starts, and its kind, in one word so that a kernel needs one load.
struct MapHandle {
  Index word;

  SUMFACT_INLINE static constexpr MapHandle of(Index start, MapKind kind) {
    return {4 * start + index_of(kind)};
  }

  SUMFACT_INLINE constexpr Index start() const { return word >> 2; }
  SUMFACT_INLINE constexpr MapKind kind() const { return static_cast<MapKind>(word & 3); }
};

/// The maps of consecutive cells or faces, in the memory that kernels read.
template <class Scalar>
struct Maps {
  const MapHandle* handles = nullptr;
  const Scalar* entries = nullptr;

  /// The weights of the points, then their offsets from the centre of the reference element as
  /// (axis, point), and then as many zeros.
  const Scalar* rule = nullptr;

  /// Where points are nodes or lie on an element's boundary, their positions must be exact, which
  /// no formula's are. Affine and multilinear elements then have them here, as (elem, dir, point).
  const Scalar* positions = nullptr;

  const signed char* orientations = nullptr;  ///< The sign of det J in each cell.
  const Face* faces = nullptr;
  const int* subset = nullptr;  ///< The cell or face of each element of a term that has only some.
  int points = 0;

  /// If all elements have one kind, this is the handle of the second, from which the others follow.
  /// A kernel then need not wait for a load to know where a map lies. Otherwise its start is 0.
  MapHandle step{};

  MeshKind kind = MeshKind::any;

  /// On a quadratic mesh, as (elem, power of each offset with axis 0 fastest, dir).
  const Scalar* quadratics = nullptr;

  // A check maps the fields itself, so it brings maps of its own that change nothing. They are
  // those of the term's elements from `first_element` on. The inverse Jacobians that a Site shows,
  // and determinants of 1, lie `check_offset` entries after the usual ones. Outside a check, both
  // are 0.
  int first_element = 0;
  int check_offset = 0;

  /// The cell or face that a term's element is.
  SUMFACT_INLINE int listed(int e) const { return subset == nullptr ? e : subset[e]; }
};

}  // namespace sumfact::detail
