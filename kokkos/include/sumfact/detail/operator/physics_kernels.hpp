// The physics by itself: on rows of points for every engine of a host, and on planes in memory for
// the unfused engine, the diagonals and the matrices of a GPU.
#pragma once

#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/operator/callbacks.hpp>
#include <sumfact/detail/operator/direct_writers.hpp>
#include <sumfact/detail/operator/probes.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

/// This is the loop that the user's compiler vectorizes, which any call in it would prevent. In a
/// file with many operators GCC stops inlining by itself, so it is told to. Only hosts call
/// it, but nvcc would warn of its lambdas if a GPU could not.
template <class Physics, class Element, class Scalar>
[[gnu::flatten]] KOKKOS_FUNCTION void apply_to_row(const Physics& physics, const Element element,
                                                   Index first, int points,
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
KOKKOS_FUNCTION void apply_to_each_row(const Physics& physics, const PointRows<Scalar>& rows,
                                       const Maps<Scalar>& maps) {
  constexpr int planes = Physics::signature.planes_with_direct();
  const typename Physics::Domain domain(maps);
  for (int k = 0; k < rows.elements; ++k) {
    domain.template with_kind<Physics::vectors>(
        domain.element(rows.first_element + k), [&](const auto& element) {
          apply_to_row(physics, element, rows.first_point, rows.points,
                       rows.data + k * planes * PointRows<Scalar>::row_length);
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
};

/// A thread for each point. Probing is another kernel, so that an apply pays nothing for it.
template <class Physics, bool IsProbed>
struct PlaneKernel {
  using Scalar = typename Physics::Scalar;

  Physics physics;
  Planes<Scalar> planes;
  Maps<Scalar> maps;
  Probes<Scalar> probes;

  /// A check has none, and finds the direct planes after the others.
  DirectWriters<Physics> writers;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index index) const {
    const typename Physics::Domain domain(maps);
    if constexpr (Physics::Domain::at_arbitrary_points) {
      const auto where = planes.cloud.locate(index);
      if (where.exists) {
        const int element = planes.first_element + planes.cloud.owner(index);
        call(element, domain.element(element).at(planes.first_point + where.point), index);
      }
    } else {
      const int k = quotient(static_cast<int>(index), planes.points);
      const int point = static_cast<int>(index) - k * planes.points;
      call(planes.first_element + k, domain.element(planes.first_element + k).at(point), index);
    }
  }

  template <class MappedPoint>
  KOKKOS_FORCEINLINE_FUNCTION void call([[maybe_unused]] int element, const MappedPoint& mapped,
                                        Index index) const {
    if constexpr (IsProbed) {
      probe(element, mapped, planes.data + index);
    } else {
      const auto at = [&](PointEntry entry) -> Scalar& {
        return planes.data[index + entry.plane * planes.pitch];
      };
      if constexpr (Physics::Arguments::direct_outputs > 0) {
        if (writers.targets[0].entries > 0) {
          const auto writing = writers.around(physics);
          writing(mapped, at, at);
          return writing.finish(static_cast<unsigned>(index));
        }
      }
      physics(mapped, at, at);
    }
  }

  /// The sums stay in registers, and only the responses that are wanted go to memory.
  template <class MappedPoint>
  KOKKOS_FORCEINLINE_FUNCTION void probe(int element, const MappedPoint& mapped,
                                         Scalar* point) const {
    constexpr int outputs = Physics::Out::planes;
    ResponseSums<Scalar> sums[outputs];
    LinearityTest<Scalar> test;
    for (int stage = 0; stage < num_probe_stages; ++stage) {
      if (!needs_stage(stage, test.is_linear())) {
        continue;
      }
      for (int k = probes.starts[stage]; k < probes.starts[stage + 1]; ++k) {
        respond(mapped, point, k, sums);
      }
      test = {};
      repeat<outputs>([&](int output) { test.add(sums[output], probes.outputs[output]); });
    }
    test.report(element, probes.first_faults);
  }

  template <class MappedPoint>
  KOKKOS_FORCEINLINE_FUNCTION void respond(const MappedPoint& mapped, Scalar* point, int k,
                                           ResponseSums<Scalar>* sums) const {
    constexpr int outputs = Physics::Out::planes;
    Scalar response[outputs + Physics::Arguments::direct_planes];
    const auto read = [&](PointEntry entry) {
      const auto input = probes.inputs[k * Physics::In::planes + entry.plane];
      return input.is_set ? input.value : point[entry.plane * planes.pitch];
    };
    physics(mapped, read, [&](PointEntry entry) -> Scalar& { return response[entry.plane]; });
    const auto own = probes.list[k];
    with_probe_kind(own.kind, [&](auto known) {
      constexpr ProbeKind kind = decltype(known)::value;
      SUMFACT_UNROLL
      for (int output = 0; output < outputs; ++output) {
        sums[output].template add<kind>(own.weight, response[output]);
        if (kind == ProbeKind::unit) {
          probes.destinations[k * outputs + output].keep(point, planes.pitch, response[output]);
        }
      }
    });
  }
};

}  // namespace sumfact::detail
