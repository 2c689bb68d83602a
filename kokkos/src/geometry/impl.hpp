// What the copies of a Geometry share.
#pragma once

#include <sumfact/detail/operator/geometry.hpp>
#include <sumfact/geometry.hpp>

#include "basis/impl.hpp"
#include "host_copy.hpp"

namespace sumfact::detail {

/// What a MapBuilder has collected, in the memory of a device.
template <class Scalar, class Exec>
class DeviceMaps {
 public:
  DeviceMaps() = default;

  /// Allocates and fences `exec`.
  DeviceMaps(const Exec& exec, const MapBuilder<Scalar>& built)
      : handles_(to_device(exec, "sumfact::geometry", built.handles())),
        entries_(to_device(exec, "sumfact::geometry", built.entries())),
        rule_(to_device(exec, "sumfact::geometry", built.rule())) {}

  Maps<Scalar> maps(int points, int first_element) const {
    return {handles_.data(), entries_.data(), rule_.data(), points, first_element};
  }

 private:
  Kokkos::View<MapHandle*, typename Exec::memory_space> handles_;
  Kokkos::View<Scalar*, typename Exec::memory_space> entries_;
  Kokkos::View<Scalar*, typename Exec::memory_space> rule_;
};

/// A shape basis, and the coordinates of elements in it.
template <class Scalar, class Exec>
struct MeshSide {
  std::shared_ptr<const BasisImpl<Scalar, Exec>> shape;
  int elements;
  std::vector<Scalar> coordinates;  ///< (element, dir, node), on the host.

  /// On faces, this has the row of each, and the element of the mesh that has been turned.
  std::vector<FaceName> names{};
};

/// The maps of the cells of a mesh, or of some faces that an operator takes as elements.
template <class Scalar, class Exec>
class GeometryImpl {
 public:
  /// Interior faces have two sides, and all else one. Throws as Geometry does for a bad element.
  GeometryImpl(const Exec& exec, MeshPart which, std::vector<MeshSide<Scalar, Exec>> given);

  Maps<Scalar> maps() const;

  const BasisImpl<Scalar, Exec>& shape() const { return *sides[0].shape; }

  FaceName name(Index element, std::size_t side = 0) const {
    return part == MeshPart::cells ? FaceName{-1, static_cast<int>(element)}
                                   : sides[side].names[element];
  }

  MeshPart part;
  std::vector<MeshSide<Scalar, Exec>> sides;  ///< A check finds its own maps from these.
  int elements;
  int affine_elements = 0;

 private:
  std::vector<DeviceMaps<Scalar, Exec>> on_device_;  // For each side.
  Kokkos::View<FaceName*, typename Exec::memory_space> names_;
};

}  // namespace sumfact::detail
