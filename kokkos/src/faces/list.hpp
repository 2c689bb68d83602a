// What the copies of BoundaryFaces or InteriorFaces share.
#pragma once

#include "geometry/impl.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
struct FaceList {
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> mesh;
  MeshPart part;

  /// One for each way in which the tables of the shape are turned, and at least one.
  std::vector<std::shared_ptr<ElementMaps<Scalar, Exec>>> batches;
};

}  // namespace sumfact::detail
