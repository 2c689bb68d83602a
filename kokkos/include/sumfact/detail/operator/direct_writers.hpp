// How a GPU's kernel writes the direct outputs of a physics.
//
// A thread sums its own points, and then adds to one of many partial totals, with neighbouring
// threads at neighbouring ones. That needs no barrier and no scratch memory, so it suits every
// evaluator as it is, and it takes fewer atomics than a scatter does.
#pragma once

#include <sumfact/detail/operator/access.hpp>

namespace sumfact::detail {

/// A kernel's argument.
template <class Physics>
struct DirectWriters {
  using Scalar = typename Physics::Scalar;
  using Arguments = typename Physics::Arguments;

  static DirectWriters of(std::span<const DirectTarget<Scalar>> given) {
    DirectWriters writers;
    std::copy_n(given.begin(), given.empty() ? 0 : Arguments::direct_outputs, writers.targets);
    return writers;
  }

  /// What one thread calls in place of the physics.
  struct OfThread {
    const DirectWriters& writers;
    const Physics& physics;
    mutable PartialTotal totals[Arguments::direct_planes] = {};

    template <class MappedPoint, class Read, class Write>
    KOKKOS_FORCEINLINE_FUNCTION void operator()(const MappedPoint& mapped, const Read& read,
                                                const Write& write) const {
      Scalar planes[Arguments::direct_planes];
      physics(mapped, read, write, [&](int plane) -> Scalar& { return planes[plane]; });
      each_plane([&](ArgumentKind kind, const DirectTarget<Scalar>& target, int entry, int plane) {
        if (kind == ArgumentKind::point_data) {
          target.array(mapped.row(), entry, 0, mapped.number()) = planes[plane];
        } else {
          totals[plane].add(kind, planes[plane]);
        }
      });
    }

    /// `thread` is its number in the launch, which may wrap.
    KOKKOS_FORCEINLINE_FUNCTION void finish(unsigned thread) const {
      each_plane([&](ArgumentKind kind, const DirectTarget<Scalar>& target, int entry, int plane) {
        const auto shared = [&] {
          return target.partials + entry * target.slots + thread % target.slots;
        };
        if (kind == ArgumentKind::integral && totals[plane].sum != 0) {
          atomic_sum(&shared()->sum, totals[plane].sum);
        } else if (kind == ArgumentKind::maximum && totals[plane].rank != 0) {
          Kokkos::atomic_fetch_max(&shared()->rank, totals[plane].rank);
        }
      });
    }

    template <class Visit>
    KOKKOS_FORCEINLINE_FUNCTION void each_plane(const Visit& visit) const {
      Arguments::each([&](auto argument) {
        using A = decltype(argument);
        if constexpr (A::planes > 0) {
          repeat<A::planes>(
              [&](int k) { visit(A::kind, writers.targets[A::output], k, A::first_plane + k); });
        }
      });
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION OfThread around(const Physics& physics) const {
    return {*this, physics};
  }

  DirectTarget<Scalar> targets[larger(1, Arguments::direct_outputs)] = {};
};

template <class Physics>
using IndexedFields =
    IndexedAccess<typename Physics::Scalar, Physics::In::subfields, Physics::Out::subfields>;

template <class Physics>
struct WithDirectWriters : IndexedFields<Physics> {
  static WithDirectWriters with(const Accesses<typename Physics::Scalar>& vectors) {
    return {IndexedFields<Physics>::with(vectors), DirectWriters<Physics>::of(vectors.direct)};
  }

  DirectWriters<Physics> direct;
};

/// The access of an operator whose fields have restrictions.
template <class Physics>
using AccessFor = std::conditional_t<Physics::Arguments::direct_outputs == 0,
                                     IndexedFields<Physics>, WithDirectWriters<Physics>>;

}  // namespace sumfact::detail
