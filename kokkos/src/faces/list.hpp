// What the copies of BoundaryFaces or InteriorFaces share.
#pragma once

#include <sumfact/detail/faces/turn.hpp>

#include "geometry/impl.hpp"

namespace sumfact::detail {

struct FaceSide {
  int element;
  Turn turn;
};

template <class Scalar, class Exec>
struct FaceList {
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> mesh;
  MeshPart part;
  std::vector<FaceSide> all;  ///< (face, side)

  int sides() const { return part == MeshPart::interior_faces ? 2 : 1; }
  int size() const { return static_cast<int>(all.size() / sides()); }
  const FaceSide& at(Index face, int side) const { return all[face * sides() + side]; }
};

}  // namespace sumfact::detail
