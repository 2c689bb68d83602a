// The maps of all cells of a mesh, or of some of its faces, which all operators on them share.
#pragma once

#include <vector>

#include "geometry/face_kernels.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class GeometryImpl;

/// Faces whose reoriented elements have one shape basis on each side.
template <class Exec>
struct FaceBatch {
  Kokkos::View<Face*, typename Exec::memory_space> faces;
  std::vector<int> orientations;  ///< Each `Face::orientations()` that occurs among them.
  Rotation rotation;
};

template <class Scalar, class Exec>
class ElementMaps {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

 public:
  /// The arrays whose sizes depend on the kinds of the elements.
  struct Arrays {
    View<Scalar> entries;
    View<Scalar> positions;
    int affine_elements = 0;
    MapHandle step{};
    MeshKind kind = MeshKind::any;
    View<Scalar> quadratics{};
  };

  /// There is a sampler for each side, and `offsets` are those of their points. It has no maps
  /// until it adopts some. `mesh` must outlive this. Allocates and fences `exec`.
  ElementMaps(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh, MeshPart part,
              std::vector<Sampler<Scalar, Exec>> sides, std::vector<double> offsets,
              FaceBatch<Exec> batch);

  /// Finds the maps for some coordinates. Those of faces need those of the cells first. If the
  /// present arrays have the right sizes, it overwrites them, so that a move needs no second copy.
  ///
  /// Fences `exec`. Throws std::invalid_argument in the name of `call`, after it has overwritten.
  Arrays find(const Exec& exec, const char* call, const MeshShape<Scalar>& shape,
              bool has_moved) const;

  void adopt(const Arrays& arrays);

  /// The reference stays valid, and shows what was adopted last.
  const Maps<Scalar>& maps() const { return maps_; }

  const GeometryImpl<Scalar, Exec>& mesh() const { return mesh_; }
  MeshPart part() const { return layout_.part; }
  int size() const { return static_cast<int>(handles_.size()); }
  int affine_elements() const { return arrays_.affine_elements; }
  const std::vector<Sampler<Scalar, Exec>>& sides() const { return sides_; }
  const FaceBatch<Exec>& batch() const { return batch_; }

 private:
  /// Gives each element its kind and its place.
  Arrays lay_out(const Exec& exec, const MeshShape<Scalar>& shape) const;

  template <int Dim>
  void fill(const Exec& exec, const MeshShape<Scalar>& shape, const MapTarget<Scalar>& target,
            Index kept_bytes, bool has_moved) const;

  const GeometryImpl<Scalar, Exec>& mesh_;
  MapEntries layout_;
  std::vector<Sampler<Scalar, Exec>> sides_;
  FaceBatch<Exec> batch_;  // It is empty for cells.
  int anchor_ = -1;        // As in MapTarget.
  MapRange range_{};
  View<Scalar> rule_;
  View<MapHandle> handles_;
  Arrays arrays_;
  Maps<Scalar> maps_;
};

}  // namespace sumfact::detail
