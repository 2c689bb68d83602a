// How fused kernels reach the unknowns. A kernel calls `locate` for a node, and hands the result to
// `read` and `write`, which spares a GPU a second trip to memory.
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
  Index unknown;
  Index component;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index u, int c) const {
    return data[u * unknown + c * component];
  }
};

/// How a result gets into y.
enum class Delivery {
  atomic,  ///< Added, while other elements may add to the same unknown.
  alone,   ///< Added, by the only thread at work.
  staged,  ///< Stored at its own element and node, to be summed later.
};

template <class Scalar>
struct IndexedAccess {
  const int* indices;  ///< (element, node). Complemented where no other node has that unknown.
  int nodes;
  Vector<const Scalar> x;
  Vector<Scalar> y;
  Delivery delivery;
  Update update;  ///< For an unknown that only one node has. The others are cleared beforehand.

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, int node) const {
    return indices[Index{element} * nodes + node];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, int /*node*/, int place) const {
    return x(unknown_at(place), c);
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(int element, int c, int node, int place,
                                         Scalar value) const {
    if (delivery == Delivery::staged) {
      y(Index{element} * nodes + node, c) = value;
      return;
    }
    Scalar& target = y(unknown_at(place), c);
#ifdef X_ATOMIC
    Kokkos::atomic_add(&target, value);
#else
    if (place < 0 && update == Update::overwrite) {
      target = value;
    } else if (place < 0 || delivery == Delivery::alone) {
      target += value;
    } else {
      Kokkos::atomic_add(&target, value);
    }
#endif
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

  KOKKOS_FORCEINLINE_FUNCTION void write(int element, int c, int node, int /*place*/,
                                         Scalar value) const {
    scatter(element, c, node, value);
  }
};

}  // namespace sumfact::detail
