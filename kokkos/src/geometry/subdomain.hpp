// What the copies of a CellList, BoundaryFaces or InteriorFaces share.
#pragma once

#include "geometry/impl.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
struct SubdomainImpl {
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> mesh;
  MeshPart part;

  /// Faces have one for each way in which the tables of the shape are reoriented, and at least one.
  std::vector<std::shared_ptr<ElementMaps<Scalar, Exec>>> batches{};

  Kokkos::View<int*, typename Exec::memory_space> cells{};  ///< The elements of a CellList.
};

}  // namespace sumfact::detail
