// How an operator's kernels reach the unknowns: through Restrictions, or through a user's functors.
//
// A kernel calls `locate` once for each node of a field, and hands what that returns to `read` or
// to `write`. `with_writer(use)` calls `use(write)`, so that the kernel's loops hold no branch on
// how to write. Likewise it asks `has_signs` once for many calls of `signed_value`.
#pragma once

#include <limits>
#include <type_traits>

#include <Kokkos_Core.hpp>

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

  /// One component, as a vector of its own.
  Vector only(int c) const { return {data + c * component, unknown, 0}; }
};

/// How the result at a node gets into y.
enum class ScatterMode {
  atomic,      ///< It is added, while other threads may add to the same unknown.
  serial,      ///< It is added, by the only thread at work on a host.
  store,       ///< It is stored, since every unknown has exactly one node.
  by_element,  ///< It is stored at its own element and node, to be summed by a second kernel.
};

/// An index has this bit, the sign, set if no other node has its unknown. It then needs no atomic.
inline constexpr int unshared_bit = std::numeric_limits<int>::min();

/// What a restriction multiplies each entry by: 1, -1, or 0 where it is constrained. A kernel can
/// load it together with the index, since it is stored by element node and not by unknown.
struct Signs {
  const signed char* data;  ///< Null if all are 1.
  Index component;          ///< The stride, which is 0 unless a mask has components.

  /// Those of one component.
  Signs only(int c) const { return {data + c * component, 0}; }

  /// A constrained entry gives 0 even if it holds NaN.
  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar times(Index element_node, int c, Scalar value) const {
    const signed char sign = data[element_node + c * component];
    return sign == 0 ? 0 : sign < 0 ? -value : value;
  }
};

/// One vector through one Restriction. `T` is const for an input. A node may count on past the end
/// of its element, into the next ones.
template <class T>
struct FieldAccess {
  using Scalar = std::remove_const_t<T>;

  const int* indices;  ///< (element, node). See `unshared_bit`.
  Signs signs;
  Vector<T> vector;
  int nodes;
  ScatterMode mode;

  KOKKOS_FORCEINLINE_FUNCTION int locate(int element, Index node) const {
    return indices[Index{element} * nodes + node];
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int /*element*/, int c, Index /*node*/, int index) const {
    return vector(unknown_of(index), c);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_signs() const { return signs.data != nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION Scalar signed_value(int element, int c, Index node,
                                                  Scalar value) const {
    return signs.times(Index{element} * nodes + node, c, value);
  }

  /// The same, whether or not there are signs.
  KOKKOS_FORCEINLINE_FUNCTION Scalar oriented(int element, int c, Index node, Scalar value) const {
    return has_signs() ? signed_value(element, c, node, value) : value;
  }

  SUMFACT_CALLS_EITHER_SIDE
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    if (mode == ScatterMode::atomic) {
      use([&](int, int c, Index, int index, Scalar value) { add_concurrently(index, c, value); });
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    } else if (mode == ScatterMode::serial) {
      use([&](int, int c, Index, int index, Scalar value) {
        vector(unknown_of(index), c) += value;
      });
#endif
    } else {
      use([&](int element, int c, Index node, int index, Scalar value) {
        const bool by_element = mode == ScatterMode::by_element;
        vector(by_element ? Index{element} * nodes + node : unknown_of(index), c) = value;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_concurrently(int index, int c, Scalar value) const {
#if !defined(__CUDA_ARCH__)  // On NVIDIA an atomic addition costs less than this branch.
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
};

/// The same as a kernel's argument.
template <class Scalar, int Inputs, int Outputs>
struct IndexedAccess {
  explicit IndexedAccess(const Accesses<Scalar>& given) {
    for (int k = 0; k < Inputs; ++k) {
      in[k] = given.in[k];
    }
    for (int k = 0; k < Outputs; ++k) {
      out[k] = given.out[k];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool shares_first_indices() const {
    return in[0].indices == out[0].indices;
  }

  FieldAccess<const Scalar> in[larger(1, Inputs)] = {};
  FieldAccess<Scalar> out[Outputs] = {};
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
  Functor functor;

  KOKKOS_FORCEINLINE_FUNCTION static int locate(int /*element*/, int /*node*/) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static bool has_signs() { return false; }

  KOKKOS_FORCEINLINE_FUNCTION static Scalar signed_value(int /*element*/, int /*c*/, int /*node*/,
                                                         Scalar value) {
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Scalar oriented(int /*element*/, int /*c*/, int /*node*/,
                                                     Scalar value) {
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar read(int element, int c, int node, int /*index*/) const {
    return functor(element, c, node);
  }

  SUMFACT_CALLS_EITHER_SIDE
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_writer(const Use& use) const {
    use([&](int element, int c, int node, int, Scalar value) { functor(element, c, node, value); });
  }
};

template <class Scalar, class Gather, class Scatter>
struct FunctorAccess {
  FunctorField<Scalar, Gather> in[1];
  FunctorField<Scalar, Scatter> out[1];

  KOKKOS_FORCEINLINE_FUNCTION static bool shares_first_indices() { return true; }
};

}  // namespace sumfact::detail
