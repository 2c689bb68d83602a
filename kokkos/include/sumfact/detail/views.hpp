// Reduces a user's Kokkos Views to pointers with extents and strides, so that the compiled library
// can take Views of any type. Whatever can be checked from a View's type is checked here, at
// compile time.
#pragma once

#include <cstdint>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/array.hpp>

namespace sumfact::detail {

/// The rank of a View. For any other type it is -1, so that the user sees the message of a
/// static_assert and not an error from inside this function.
template <class View>
constexpr int rank_of() {
  if constexpr (Kokkos::is_view<View>::value) {
    return static_cast<int>(View::rank);
  } else {
    return -1;
  }
}

/// Whether a type is a View (unknown, comp), or (unknown).
template <class View>
inline constexpr bool is_vector = rank_of<View>() == 1 || rank_of<View>() == 2;

/// A View that is copied once may lie on the host, whatever the execution space.
template <class View>
inline constexpr bool is_on_host = std::is_same_v<typename View::memory_space, Kokkos::HostSpace>;

/// The execution space that must be able to reach such a View.
template <class Exec, class View>
using ReaderOf = std::conditional_t<is_on_host<View>, Kokkos::DefaultHostExecutionSpace, Exec>;

/// Whether a layout can be described by one stride for each index.
template <class Layout>
inline constexpr bool is_strided =
    std::is_same_v<Layout, Kokkos::LayoutRight> || std::is_same_v<Layout, Kokkos::LayoutLeft> ||
    std::is_same_v<Layout, Kokkos::LayoutStride>;

/// Describes a View as an Array, which does not keep its memory alive. `T` is the scalar type, and
/// is const for an input.
template <class T, class Exec, class View>
Array<T> array_of(const View& view) {
  static_assert(Kokkos::is_view<View>::value, "sumfact: this argument must be a Kokkos::View");
  static_assert(std::is_same_v<typename View::non_const_value_type, std::remove_const_t<T>>,
                "sumfact: a View must hold the scalar type of the basis");
  static_assert(std::is_const_v<T> || !std::is_const_v<typename View::value_type>,
                "sumfact: an output View must not be const");
  static_assert(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible,
                "sumfact: the execution space of the basis cannot reach this View's memory space");
  static_assert(is_strided<typename View::array_layout>,
                "sumfact: a View must have LayoutRight, LayoutLeft or LayoutStride");
  static_assert(rank_of<View>() <= max_rank, "sumfact: no argument has a rank above 4");

  Array<T> array{view.data(), {.rank = rank_of<View>()}};
  for (int r = 0; r < array.layout.rank; ++r) {
    array.layout.extents[r] = static_cast<Index>(view.extent(r));
    array.layout.strides[r] = static_cast<Index>(view.stride(r));
  }
  return array;
}

/// An array of either int or std::int64_t. The member that is not in use has rank 0.
struct Integers {
  Array<const int> narrow;
  Array<const std::int64_t> wide;

  const Layout& layout() const { return narrow.layout.rank > 0 ? narrow.layout : wide.layout; }
};

/// Describes a View of offsets, counts or indices, which `Exec` must be able to reach.
template <class Exec, class View>
Integers integers_of(const View& view) {
  using Value = typename View::non_const_value_type;
  static_assert(std::is_same_v<Value, int> || std::is_same_v<Value, std::int64_t>,
                "sumfact: offsets, counts, indices and signs must be int or std::int64_t");
  if constexpr (std::is_same_v<Value, int>) {
    return {array_of<const Value, Exec>(view), {}};
  } else {
    return {{}, array_of<const Value, Exec>(view)};
  }
}

/// Checks the ranks of a verb's Views at the nodes and at the points. `Extra` is the number of
/// further indices at the points: 1 for the direction of a gradient, and 0 for values.
template <class Nodal, class AtPoints, int Extra>
constexpr void check_ranks() {
  static_assert(rank_of<Nodal>() == 2 || rank_of<Nodal>() == 3,
                "sumfact: u must have rank 3, (elem, comp, node), or rank 2, (elem, node)");
  static_assert(Extra != 0 || rank_of<AtPoints>() == rank_of<Nodal>(),
                "sumfact: uq must have the rank of u: (elem, comp, point) or (elem, point)");
  static_assert(Extra != 1 || rank_of<AtPoints>() == rank_of<Nodal>() + 1,
                "sumfact: du must have one rank more than u: (elem, comp, dir, point) or "
                "(elem, dir, point)");
}

}  // namespace sumfact::detail
