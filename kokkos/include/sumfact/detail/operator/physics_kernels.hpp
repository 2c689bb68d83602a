// The physics by itself: on rows of points for every engine of a host, and on planes in memory for
// the unfused engine, the diagonals and the matrices of a GPU.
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
    domain.with_kind(domain.element(rows.first_element + k), [&](const auto& element) {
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

/// Several calls of the physics at each point, on given inputs. They find the matrix of a linear
/// physics. Their outputs follow the planes of the inputs, one probe after another.
template <class Scalar>
struct Probes {
  struct Input {
    Scalar value;
    bool is_set;  ///< Otherwise the input is frozen, and is read from its plane.
  };

  const Input* inputs = nullptr;  ///< (probe, plane)
  int count = 0;
  int input_planes = 0;
  int output_planes = 0;

  KOKKOS_FORCEINLINE_FUNCTION Input input(int probe, int plane) const {
    return inputs[Index{probe} * input_planes + plane];
  }

  /// The plane in which an output of a probe lies.
  KOKKOS_FORCEINLINE_FUNCTION Index response(int probe, int plane) const {
    return input_planes + Index{probe} * output_planes + plane;
  }
};

/// A thread for each point. Probing is another kernel, so that an apply pays nothing for it.
template <class Physics, bool IsProbed>
struct PlaneKernel {
  using Scalar = typename Physics::Scalar;

  Physics physics;
  Planes<Scalar> planes;
  Probes<Scalar> probes;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index index) const {
    const typename Physics::Domain domain(planes.maps);
    if constexpr (Physics::Domain::at_arbitrary_points) {
      const auto where = planes.cloud.locate(index);
      if (where.exists) {
        const int element = planes.first_element + planes.cloud.owner(index);
        call(domain.element(element).at(planes.first_point + where.point), planes.data + index);
      }
    } else {
      const int k = quotient(static_cast<int>(index), planes.points);
      const int point = static_cast<int>(index) - k * planes.points;
      call(domain.element(planes.first_element + k).at(point), planes.data + index);
    }
  }

  template <class Place>
  KOKKOS_FORCEINLINE_FUNCTION void call(const Place& place, Scalar* point) const {
    for (int probe = 0; probe < (IsProbed ? probes.count : 1); ++probe) {
      const auto read = [&](PointEntry entry) {
        const bool is_set = IsProbed && probes.input(probe, entry.plane).is_set;
        return is_set ? probes.input(probe, entry.plane).value : point[entry.plane * planes.pitch];
      };
      const auto write = [&](PointEntry entry) -> Scalar& {
        return point[(IsProbed ? probes.response(probe, entry.plane) : entry.plane) * planes.pitch];
      };
      physics(place, read, write);
    }
  }
};

}  // namespace sumfact::detail
