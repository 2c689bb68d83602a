// How fused kernels reach the unknowns. A kernel calls `locate` for a node, and hands the result to
// `read` and to the `write` that `deliver` gives it, which spares a GPU a second trip to memory.
#pragma once

#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/device.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// (unknown, comp)
template <class T>
struct Vector {
  T* data;
  int unknown;  ///< A GPU multiplies 32 bits in one instruction.
  Index component;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index u, int c) const {
    return data[u * unknown + c * component];
  }
};

/// How a result gets into y.
enum class Delivery {
  atomic,  ///< Added, while other elements may add to the same unknown.
  alone,   ///< Added, by the only thread at work.
  stored,  ///< Stored, where every unknown has exactly one node.
  staged,  ///< Stored at its own element and node, to be summed later.
};

template <class Scalar>
struct IndexedAccess {
  const int* indices;  ///< (element, node). Complemented where no other node has that unknown.
  int nodes;
  Vector<const Scalar> x;
  Vector<Scalar> y;
  Delivery delivery;

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, int node) const {
    return indices[Index{element} * nodes + node];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, int /*node*/, int place) const {
    return x(unknown_at(place), c);
  }

  /// Calls `use(write)`, so that its loops hold no choice that is the same for all nodes.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void deliver(const Use& use) const {
    if (delivery == Delivery::atomic) {
      use([&](int, int c, int, int place, Scalar value) { add_shared(place, c, value); });
    } else if (delivery == Delivery::alone) {
      use([&](int, int c, int, int place, Scalar value) { y(unknown_at(place), c) += value; });
    } else {
      use([&](int element, int c, int node, int place, Scalar value) {
        y(delivery == Delivery::staged ? Index{element} * nodes + node : ~place, c) = value;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_shared(int place, int c, Scalar value) const {
#if !defined(__CUDA_ARCH__)  // There an atomic addition costs less than a branch.
    if (place < 0) {
      y(~place, c) += value;
      return;
    }
#endif
    Kokkos::atomic_add(&y(unknown_at(place), c), value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int unknown_at(int place) { return place < 0 ? ~place : place; }
};

template <class Scalar, class Gather, class Scatter>
constexpr bool check_functors() {
  constexpr bool gathers = std::is_invocable_r_v<Scalar, const Gather&, int, int, int>;
  constexpr bool scatters = std::is_invocable_v<const Scatter&, int, int, int, Scalar>;
  static_assert(gathers,
                "sumfact: gather must take (int element, int comp, int node) and return a scalar");
  static_assert(scatters, "sumfact: scatter must take (int element, int comp, int node, scalar)");
  return gathers && scatters;
}

template <class Scalar, class Gather, class Scatter>
struct FunctorAccess {
  Gather gather;
  Scatter scatter;

  KOKKOS_FORCEINLINE_FUNCTION static int locate(int /*element*/, int /*node*/) { return 0; }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int element, int c, int node, int /*place*/) const {
    return gather(element, c, node);
  }

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void deliver(const Use& use) const {
    use([&](int element, int c, int node, int, Scalar value) { scatter(element, c, node, value); });
  }
};

}  // namespace sumfact::detail
