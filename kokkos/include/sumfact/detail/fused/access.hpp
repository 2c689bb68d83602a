// How fused kernels reach the unknowns. A kernel calls `locate` for a node, and hands the result to
// `read` and to the `write` that `deliver` gives it, which spares a GPU a second trip to memory.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/fused/element_data.hpp>
#include <sumfact/detail/fused/physics.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// (unknown, comp)
template <class T>
struct Vector {
  T* data;
  int unknown;  ///< A GPU multiplies 32 bits in one instruction.
  Index component;

  KOKKOS_FORCEINLINE_FUNCTION Index offset(Index u, int c) const {
    return u * unknown + c * component;
  }
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index u, int c) const { return data[offset(u, c)]; }
};

/// How a result gets into y.
enum class Delivery {
  atomic,  ///< Added, while other elements may add to the same unknown.
  alone,   ///< Added, by the only thread at work.
  stored,  ///< Stored, where every unknown has exactly one node.
  staged,  ///< Stored at its own element and node, to be summed later.
};

inline constexpr int lone = std::numeric_limits<int>::min();  ///< The sign bit.

/// On a host, the groups of unknowns that element e uses and those shortly before it do not are
/// groups[starts[e]] to groups[starts[e + 1] - 1].
struct Fresh {
  static constexpr int group = 8;  ///< A cache line of doubles.

  const Index* starts;
  const int* groups;
};

template <class Scalar>
struct IndexedAccess {
  const int* indices;  ///< (element, node). With `lone` set where no other node has that unknown.
  int nodes;
  Vector<const Scalar> x;
  Vector<Scalar> y;
  Delivery delivery;
  Fresh fresh;

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, int node) const {
    return indices[Index{element} * nodes + node];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, int /*node*/, int place) const {
    return x(unknown_at(place), c);
  }

  // These two are for hosts.
  void add_to(ElementData& data) const { data.add<int>({indices, {2, {1, nodes}, {nodes, 1}}}); }

  /// Visits an address in each line of x and y that some elements are the first in a while to use.
  template <class Visit>
  void each_fresh_line(Index first, Index end, const Signature& signature,
                       const Visit& visit) const {
    for (Index k = fresh.starts[first]; k < fresh.starts[end]; ++k) {
      const auto lines_of = [&](const auto& vector, int components) {
        for (int c = 0; c < components; ++c) {  // Components may interleave, or lie apart.
          const Index unknown =
              Index{fresh.groups[k]} * Fresh::group + c * Fresh::group / components;
          visit(reinterpret_cast<std::uintptr_t>(vector.data) +
                sizeof(Scalar) * vector.offset(unknown, c));
        }
      };
      lines_of(x, signature.in.components);
      lines_of(y, delivery == Delivery::staged ? 0 : signature.out.components);
    }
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
        y(delivery == Delivery::staged ? Index{element} * nodes + node : unknown_at(place), c) =
            value;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_shared(int place, int c, Scalar value) const {
#if !defined(__CUDA_ARCH__)  // There an atomic addition costs less than a branch.
    if (place < 0) {
      y(unknown_at(place), c) += value;
      return;
    }
#endif
    Kokkos::atomic_add(&y(unknown_at(place), c), value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int unknown_at(int place) { return place & ~lone; }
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

  static void add_to(ElementData& /*data*/) {}

  template <class... Ignored>
  static void each_fresh_line(const Ignored&... /*arguments*/) {}

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void deliver(const Use& use) const {
    use([&](int element, int c, int node, int, Scalar value) { scatter(element, c, node, value); });
  }
};

}  // namespace sumfact::detail
