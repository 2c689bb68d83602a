// The fields that node_access.hpp gathers from and scatters to: a vector through a Restriction, or
// a user's functor.
//
// `locate` gives the index of a node, which `read` and `write` then take. `with_writer(use)` calls
// `use(write)`, so that a kernel's loops hold no branch on how to write.
#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/operator/direct_outputs.hpp>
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

  Vector<const T> as_input() const { return {data, unknown, component}; }

  /// One component, as a vector of its own.
  Vector only(int c) const { return {data + c * component, unknown, 0}; }
};

/// How the result at a node gets into y.
enum class ScatterMode {
  atomic,      ///< It is added, while other threads may add to the same unknown.
  by_unknown,  ///< Likewise, unless its unknown is `first_stored` or a later one. Then it is
               ///< stored.
  serial,      ///< It is added, by the only thread at work on a host.
  store,       ///< It is stored, since every unknown has exactly one node.
  by_element,  ///< It is stored at its own element and node, to be summed by a second kernel.
};

/// An index has this bit, the sign, set if no other node has its unknown. A host's threads then
/// need no atomic. A GPU's do better with one, since they would wait for memory to add by
/// themselves.
inline constexpr int unshared_bit = std::numeric_limits<int>::min();

/// One vector through one Restriction. `T` is const for an input. A node may count on past the end
/// of its element, into the next ones.
template <class T>
struct FieldAccess {
  using Scalar = std::remove_const_t<T>;

  static constexpr bool is_indexed = true;

  const int* indices;  ///< (element, node). See `unshared_bit`.
  Signs signs;
  Vector<T> vector;
  int nodes;
  ScatterMode mode;

  /// Whether the sign bit of an index says that its node is constrained, and not that it is
  /// unshared. A GPU's fused kernel then loads no signs.
  bool marks_constraints = false;

  int first_stored = 0;  ///< See ScatterMode::by_unknown.

  /// Whether the components of an unknown are neighbours in memory.
  KOKKOS_FORCEINLINE_FUNCTION bool interleaves() const { return vector.component == 1; }

  KOKKOS_FORCEINLINE_FUNCTION Index position(int element, Index node) const {
    return Index{element} * nodes + node;
  }

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, Index node) const {
    return indices[position(element, node)];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, Index /*node*/, int index) const {
    return vector(unknown_of(index), c);
  }

  SUMFACT_CALLS_EITHER_SIDE
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    if (mode == ScatterMode::atomic) {
      use([&](int, int c, Index, int index, Scalar value) { add_concurrently(index, c, value); });
    } else if (mode == ScatterMode::by_unknown) {
      use([&](int, int c, Index, int index, Scalar value) {
        if (unknown_of(index) >= first_stored) {
          vector(unknown_of(index), c) = value;
        } else {
          add_concurrently(index, c, value);
        }
      });
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    } else if (mode == ScatterMode::serial) {
      use([&](int, int c, Index, int index, Scalar value) {
        vector(unknown_of(index), c) += value;
      });
#endif
    } else {
      use([&](int element, int c, Index node, int index, Scalar value) {
        const bool by_element = mode == ScatterMode::by_element;
        vector(by_element ? position(element, node) : unknown_of(index), c) = value;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_concurrently(int index, int c, Scalar value) const {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    if (index < 0) {
      vector(unknown_of(index), c) += value;
      return;
    }
#endif
    atomic_sum(&vector(unknown_of(index), c), value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static int unknown_of(int index) { return index & ~unshared_bit; }
};

/// The vectors of one apply, as the library hands them to an engine.
template <class Scalar>
struct Accesses {
  const FieldAccess<const Scalar>* in;
  const FieldAccess<Scalar>* out;
  std::span<const DirectTarget<Scalar>> direct{};
};

/// The same as a kernel's argument.
template <class Scalar, int Inputs, int Outputs>
struct IndexedAccess {
  static constexpr bool is_indexed = true;

  /// The access of one launch.
  static IndexedAccess with(const Accesses<Scalar>& vectors) {
    IndexedAccess access;
    std::copy_n(vectors.in, Inputs, access.in);
    std::copy_n(vectors.out, Outputs, access.out);
    return access;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool shares_first_indices() const {
    return in[0].indices == out[0].indices;
  }

  FieldAccess<const Scalar> in[larger(1, Inputs)] = {};
  FieldAccess<Scalar> out[larger(1, Outputs)] = {};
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

/// One field through a user's functor, which has no indices and no signs.
template <class Scalar, class Functor>
struct FunctorField {
  static constexpr bool is_indexed = false;

  Functor functor;

  KOKKOS_FORCEINLINE_FUNCTION static bool interleaves() { return false; }
  KOKKOS_FORCEINLINE_FUNCTION static int locate(int /*element*/, Index /*node*/) { return 0; }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int element, int c, Index node, int /*index*/) const {
    return functor(element, c, static_cast<int>(node));
  }

  SUMFACT_CALLS_EITHER_SIDE
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    use([&](int element, int c, Index node, int, Scalar value) {
      functor(element, c, static_cast<int>(node), value);
    });
  }
};

/// One input and one output that have the same indices, and that are bound to their unknowns before
/// the library sees them.
template <class In, class Out>
struct OneFieldAccess {
  static constexpr bool is_indexed = false;

  In in[1];
  Out out[1];

  template <class Scalar>
  const OneFieldAccess& with(const Accesses<Scalar>& /*vectors*/) const {
    return *this;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool shares_first_indices() { return true; }
};

template <class Scalar, class Gather, class Scatter>
using FunctorAccess = OneFieldAccess<FunctorField<Scalar, Gather>, FunctorField<Scalar, Scatter>>;

}  // namespace sumfact::detail
