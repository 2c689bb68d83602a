// How an operator's kernels reach the unknowns: through a Restriction, or through a user's
// functors.
//
// Both give the same three members. A kernel calls `locate` once for each node, and hands what that
// returns to `read` and later to `write`, which spares a GPU a second trip to memory for the index.
// `with_writer(use)` calls `use(write)`, so that the kernel's loops hold no branch on how to write.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/operator/element_data.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// A user's vector (unknown, comp), as a pointer with strides.
template <class T>
struct Vector {
  T* data;
  int unknown;  ///< This stride has 32 bits, which a GPU multiplies in one instruction.
  Index component;

  KOKKOS_FORCEINLINE_FUNCTION Index offset(Index u, int c) const {
    return u * unknown + c * component;
  }
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index u, int c) const { return data[offset(u, c)]; }
};

/// How the result at a node gets into y.
enum class ScatterMode {
  atomic,      ///< It is added, while other threads may add to the same unknown.
  serial,      ///< It is added, by the only thread at work.
  store,       ///< It is stored, since every unknown has exactly one node.
  by_element,  ///< It is stored at its own element and node, to be summed by a second kernel.
};

/// An index has this bit, the sign, set if no other node has its unknown. It then needs no atomic.
inline constexpr int unshared_bit = std::numeric_limits<int>::min();

/// Tells a host which parts of x and y to prefetch. Unknowns are taken in groups that fill a cache
/// line. Those that element e uses, and the elements shortly before it do not, are
/// groups[starts[e]] to groups[starts[e + 1] - 1].
struct PrefetchList {
  static constexpr int group = 8;

  const Index* starts;
  const int* groups;
};

/// Access through the indices of a Restriction.
template <class Scalar>
struct IndexedAccess {
  const int* indices;  ///< (element, node). See `unshared_bit`.
  int nodes;
  Vector<const Scalar> x;
  Vector<Scalar> y;
  ScatterMode scatter_mode;
  PrefetchList prefetches;

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, int node) const {
    return indices[Index{element} * nodes + node];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, int /*node*/, int index) const {
    return x(unknown_of(index), c);
  }

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    if (scatter_mode == ScatterMode::atomic) {
      use([&](int, int c, int, int index, Scalar value) { add_concurrently(index, c, value); });
    } else if (scatter_mode == ScatterMode::serial) {
      use([&](int, int c, int, int index, Scalar value) { y(unknown_of(index), c) += value; });
    } else {
      use([&](int element, int c, int node, int index, Scalar value) {
        const bool by_element = scatter_mode == ScatterMode::by_element;
        y(by_element ? Index{element} * nodes + node : unknown_of(index), c) = value;
      });
    }
  }

  /// Has a host prefetch the indices along with the physics' data.
  void add_to(ElementData& data) const { data.add<int>({indices, {2, {1, nodes}, {nodes, 1}}}); }

  /// Visits an address in each cache line of x and y that a host should prefetch for the elements
  /// from `first` to before `end`.
  template <class Visit>
  void each_line_to_prefetch(Index first, Index end, const Signature& signature,
                             const Visit& visit) const {
    constexpr int group = PrefetchList::group;
    for (Index k = prefetches.starts[first]; k < prefetches.starts[end]; ++k) {
      // Each component is fetched at another unknown of the group. That reaches all of the group's
      // lines whether the components interleave or lie apart.
      const auto lines_of = [&](const auto& vector, int components) {
        for (int c = 0; c < components; ++c) {
          const Index unknown = Index{prefetches.groups[k]} * group + c * group / components;
          visit(reinterpret_cast<std::uintptr_t>(vector.data) +
                sizeof(Scalar) * vector.offset(unknown, c));
        }
      };
      lines_of(x, signature.in.components);
      lines_of(y, scatter_mode == ScatterMode::by_element ? 0 : signature.out.components);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_concurrently(int index, int c, Scalar value) const {
#if !defined(__CUDA_ARCH__)  // On NVIDIA an atomic addition costs less than this branch.
    if (index < 0) {
      y(unknown_of(index), c) += value;
      return;
    }
#endif
    atomic_sum(&y(unknown_of(index), c), value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int unknown_of(int index) { return index & ~unshared_bit; }
};

/// Says what is wrong with the functors of `apply_operator`, and returns whether they are right.
template <class Scalar, class Gather, class Scatter>
constexpr bool check_functors() {
  constexpr bool gathers = std::is_invocable_r_v<Scalar, const Gather&, int, int, int>;
  constexpr bool scatters = std::is_invocable_v<const Scatter&, int, int, int, Scalar>;
  static_assert(gathers,
                "sumfact: gather must take (int element, int comp, int node) and return a scalar");
  static_assert(scatters, "sumfact: scatter must take (int element, int comp, int node, scalar)");
  return gathers && scatters;
}

/// Access through a user's functors. They have no indices, so there is nothing to prefetch.
template <class Scalar, class Gather, class Scatter>
struct FunctorAccess {
  Gather gather;
  Scatter scatter;

  KOKKOS_FORCEINLINE_FUNCTION static int locate(int /*element*/, int /*node*/) { return 0; }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int element, int c, int node, int /*index*/) const {
    return gather(element, c, node);
  }

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    use([&](int element, int c, int node, int, Scalar value) { scatter(element, c, node, value); });
  }

  static void add_to(ElementData& /*data*/) {}

  template <class... Ignored>
  static void each_line_to_prefetch(const Ignored&... /*arguments*/) {}
};

}  // namespace sumfact::detail
