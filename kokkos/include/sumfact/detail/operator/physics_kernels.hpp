// The physics by itself: on rows of points for every engine of a host, and on planes in memory for
// the unfused engine of a GPU.
#pragma once

#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/operator/callbacks.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// This is the loop that the user's compiler vectorizes.
template <class Physics, class Element, class Scalar>
void apply_to_row(const Physics& physics, const Element element, Index first, int points,
                  Scalar* __restrict__ data) {
  for (int q = 0; q < points; ++q) {
    const auto at = [&](PointEntry entry) -> Scalar& {
      return data[entry.plane * PointRows<Scalar>::row_length + q];
    };
    // Quadrature points are counted in int, and sums in that type are known not to wrap.
    if constexpr (Physics::Domain::at_arbitrary_points) {
      physics(element.at(first + q), at, at);
    } else {
      physics(element.at(static_cast<int>(first) + q), at, at);
    }
  }
}

template <class Physics, class Scalar>
void apply_to_each_row(const Physics& physics, const PointRows<Scalar>& rows,
                       const Maps<Scalar>& maps) {
  const typename Physics::Domain domain(maps);
  for (int k = 0; k < rows.elements; ++k) {
    domain.with_element(rows.first_element + k, [&](const auto& element) {
      apply_to_row(physics, element, rows.first_point, rows.points,
                   rows.data + k * Physics::planes * PointRows<Scalar>::row_length);
    });
  }
}

/// The inputs of the physics on consecutive elements, as (plane, point), which its outputs replace.
template <class Scalar>
struct Planes {
  Scalar* data;
  Index pitch;  ///< From plane to plane.
  Index size;   ///< The points in a plane, with any padded slots.
  int first_element;
  int elements;
  int points;           ///< Of an element, unless they are arbitrary.
  Cloud<Scalar> cloud;  ///< If they are, those of these elements alone.
  Index first_point;    ///< Of a ragged cloud, in the whole set.
  Maps<Scalar> maps;
};

/// A thread for each point.
template <class Physics>
struct PlaneKernel {
  using Scalar = typename Physics::Scalar;

  Physics physics;
  Planes<Scalar> planes;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index index) const {
    const typename Physics::Domain domain(planes.maps);
    const auto at = [&](PointEntry entry) -> Scalar& {
      return planes.data[entry.plane * planes.pitch + index];
    };
    if constexpr (Physics::Domain::at_arbitrary_points) {
      const auto where = planes.cloud.locate(index);
      if (where.exists) {
        const int element = planes.first_element + planes.cloud.owner(index);
        physics(domain.element(element).at(planes.first_point + where.point), at, at);
      }
    } else {
      const int k = quotient(static_cast<int>(index), planes.points);
      const int point = static_cast<int>(index) - k * planes.points;
      physics(domain.element(planes.first_element + k).at(point), at, at);
    }
  }
};

}  // namespace sumfact::detail
