// Makes an operator on faces into terms that engines can run as they run those on cells.
#pragma once

#include "faces/list.hpp"
#include "operator/fields.hpp"

namespace sumfact::detail {

/// Faces on which each subfield has the same tables once it is turned, as the elements of one term.
/// Bases that are symmetric and alike on all axes have one such group, and others several.
template <class Scalar, class Exec>
struct FaceGroup {
  TermFields<Scalar, Exec> fields;
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> geometry;
};

/// There is at least one. Allocates, fences `exec`, and may compile kernels. Throws
/// std::invalid_argument if an element is degenerate or tangled on a face.
template <class Scalar, class Exec>
std::vector<FaceGroup<Scalar, Exec>> group_faces(const Exec& exec,
                                                 const FaceList<Scalar, Exec>& faces,
                                                 const TermFields<Scalar, Exec>& cells);

}  // namespace sumfact::detail
