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

template <class Scalar, class Exec>
class GeometryImpl {
 public:
  /// Takes the arguments of Geometry, and throws as that does.
  GeometryImpl(const Exec& exec, int dim, std::shared_ptr<const BasisImpl<Scalar, Exec>> basis,
               const Array<const Scalar>& given, bool on_host);

  Maps<Scalar> maps() const { return on_device_.maps(shape->sizes().points, 0); }

  std::shared_ptr<const BasisImpl<Scalar, Exec>> shape;
  int elements = 0;
  int affine_elements = 0;

  /// (element, dir, node), on the host. A check finds its own maps from these.
  std::vector<Scalar> coordinates;

 private:
  void add_maps(const Exec& exec, Index first, Index count, MapBuilder<Scalar>& maps) const;

  DeviceMaps<Scalar, Exec> on_device_;
};

}  // namespace sumfact::detail
