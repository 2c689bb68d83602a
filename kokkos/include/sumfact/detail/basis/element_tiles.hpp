// The tiles of a team that runs a verb on one component of one element, as an Evaluator does. They
// are dense arrays that the caller provides.
#pragma once

#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/team_sweep.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// The sizes of a basis. They are constants unless `Size` is AnySizes.
template <int Dim, class Size, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Shape shape_with([[maybe_unused]] const DeviceTables<Scalar>& tables) {
  Shape shape;
  shape.dim = Dim;
  for (int d = 0; d < Dim; ++d) {
    if constexpr (std::is_same_v<Size, AnySizes>) {
      shape.nodes[d] = tables.axis[d].num_nodes;
      shape.points[d] = tables.axis[d].num_points;
    } else {
      shape.nodes[d] = Size::nodes;
      shape.points[d] = Size::points;
    }
  }
  return shape;
}

/// For TeamSweep. The team may have any vector length, and all of its lanes share the work.
template <class Scalar, int Dim, class Size, TeamLike Team, class Value>
struct ElementTiles {
  static constexpr int dim = Dim;

  const Team& team;
  const DeviceTables<Scalar>& tables;
  const Value* in;
  Value* out;
  Value* work;

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static TileSet read_by() {
    return 1U << Step::from;
  }

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static TileSet written_by() {
    return 1U << Step::to;
  }

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION static bool ends_in_output() {
    return Step::to == 0 || Step::to == dim;
  }

  /// A lane takes a whole line where its length is a constant, since it then fits in registers.
  /// Otherwise a lane takes one entry of the result.
  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_lines(Update update) const {
    constexpr bool forward = Step::flow == Flow::forward;
    constexpr int axis = Step::axis;
    const Shape shape = shape_with<Dim, Size>(tables);
    const Scalar* const table =
        Step::factor == Factor::interp ? tables.axis[axis].interp : tables.axis[axis].grad;
    const Value* const from = tile<Step::from>(shape, in, Step::direction);
    Value* const to = tile<Step::to>(shape, out, Step::direction);
    const int rows = forward ? shape.points[axis] : shape.nodes[axis];
    const int columns = forward ? shape.nodes[axis] : shape.points[axis];
    const int inner = shape.size(axis, axis);
    const int count = shape.lines(axis) * (std::is_same_v<Size, AnySizes> ? rows : 1);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, count), [&](int index) {
      multiply<forward>(table, rows, columns, inner, index, from, to, update);
    });
  }

 private:
  /// `given` is the caller's tile, which the nodes and the points lie in.
  template <int Partial, class T>
  KOKKOS_FORCEINLINE_FUNCTION T* tile(const Shape& shape, T* given, int direction) const {
    return Partial == 0     ? given
           : Partial == dim ? given + direction * shape.num_points()
                            : work + shape.work_offset(Partial);
  }

  /// The entries of a line are `inner` apart. `table` is row-major as the forward flow applies it.
  template <bool Forward>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(const Scalar* table, int rows, int columns,
                                                   int inner, int index, const Value* from,
                                                   Value* to, Update update) {
    const int low = modulo(index, inner);
    const int high = quotient(index, inner);
    if constexpr (std::is_same_v<Size, AnySizes>) {
      const int row = modulo(high, rows);
      const Strided<const Scalar*> entries{table + (Forward ? row * columns : row),
                                           Forward ? 1 : rows};
      const Strided<const Value*> line{from + quotient(high, rows) * columns * inner + low, inner};
      Value sum = update == Update::add ? to[index] : Value{};
      for (int c = 0; c < columns; ++c) {
        sum += entries[c] * line[c];
      }
      to[index] = sum;
    } else {
      constexpr int p = Size::nodes;
      constexpr int q = Size::points;
      using Table = std::conditional_t<Forward, FixedTable<const Scalar*, q, p>,
                                       FixedTable<const Scalar*, p, q, Form::general, 1, p>>;
      multiply_line<Value>(Table{table},
                           Strided<const Value*>{from + high * columns * inner + low, inner},
                           Strided<Value*>{to + high * rows * inner + low, inner}, update);
    }
  }
};

/// Runs a verb on one component of one element. It begins and ends with a team barrier.
template <Op op, int Dim, class Size, class Scalar, TeamLike Team, class Value>
KOKKOS_FORCEINLINE_FUNCTION void sweep_element(const Team& team, const DeviceTables<Scalar>& tables,
                                               const Value* in, Value* out, Value* work,
                                               Update update = Update::overwrite) {
  using Tiles = ElementTiles<Scalar, Dim, Size, Team, Value>;
  const Tiles tiles{team, tables, in, out, work};
  TeamSweep<Team, Tiles> mapping(team, tiles, update);
  team.team_barrier();
  sweep<op>(mapping);
  team.team_barrier();
}

}  // namespace sumfact::detail
