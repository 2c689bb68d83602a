// From the Views of a verb at points to plain arrays, with the checks that their types allow.
#pragma once

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/points/arguments.hpp>
#include <sumfact/detail/views.hpp>

namespace sumfact::detail {

/// Stands for an array that a verb does not have.
struct Absent {};

/// `T` is const for an input. PointArrays hold inputs and outputs alike.
template <class T, class Exec, class View>
Array<const T> point_array_of(const View& view) {
  const Array<T> array = array_of<T, Exec>(view);
  return {array.data, array.layout};
}

/// `Rank` is that of the coordinates. The flow says which of the arrays are outputs.
template <class Scalar, class Exec, int Rank, Flow flow, class U, class Up, class Dup>
PointArrays<Scalar> point_arrays_of(const U& u, [[maybe_unused]] const Up& up,
                                    [[maybe_unused]] const Dup& dup) {
  using AtNodes = std::conditional_t<flow == Flow::forward, const Scalar, Scalar>;
  using AtPoints = std::conditional_t<flow == Flow::forward, Scalar, const Scalar>;
  check_ranks<U, U, 0>();
  PointArrays<Scalar> arrays{point_array_of<AtNodes, Exec>(u), {}, {}};
  if constexpr (!std::is_same_v<Up, Absent>) {
    static_assert(rank_of<Up>() == rank_of<U>() + Rank - 3,
                  "sumfact: up must be (point, comp), or (elem, comp, slot) if padded, and have "
                  "comp just if u has");
    arrays.values = point_array_of<AtPoints, Exec>(up);
  }
  if constexpr (!std::is_same_v<Dup, Absent>) {
    static_assert(rank_of<Dup>() == rank_of<U>() + Rank - 2,
                  "sumfact: dup must be (point, comp, dir), or (elem, comp, dir, slot) if padded, "
                  "and have comp just if u has");
    arrays.gradients = point_array_of<AtPoints, Exec>(dup);
  }
  return arrays;
}

}  // namespace sumfact::detail
