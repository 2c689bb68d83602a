// The mapping of an Evaluator: dense tiles, and a team of any size and vector length.
#pragma once

#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/line.hpp>
#include <sumfact/detail/sweep.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// A constant, unless `Size` is AnySizes.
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

/// The levels between nodes and points follow each other in the work tile.
KOKKOS_FORCEINLINE_FUNCTION int level_offset(const Shape& shape, int level) {
  int offset = 0;
  for (int below = 1; below < level; ++below) {
    offset += shape.size(below);
  }
  return offset;
}

template <class Scalar, int Dim, class Size, class Team, class Value>
struct TileSweep {
  static constexpr int dim = Dim;

  const Team& team;
  const DeviceTables<Scalar>& tables;
  const Value* in;
  Value* out;
  Value* work;
  Update update;

  template <class Step>
  KOKKOS_FORCEINLINE_FUNCTION void contract(Step /*step*/) const {
    constexpr bool forward = Step::flow == Flow::forward;
    constexpr int from = forward ? Step::axis : Step::axis + 1;
    constexpr int to = forward ? Step::axis + 1 : Step::axis;
    const auto& axis = tables.axis[Step::axis];
    const Update how = to % dim == 0 && Step::update == Update::overwrite ? update : Step::update;
    multiply<Step::axis, forward>(Step::factor == Factor::interp ? axis.interp : axis.grad,
                                  level<from>(in, Step::direction), level<to>(out, Step::direction),
                                  how);
    team.team_barrier();
  }

 private:
  /// `given` is the caller's tile on that side.
  template <int Level, class T>
  KOKKOS_FORCEINLINE_FUNCTION T* level(T* given, int direction) const {
    const Shape shape = shape_with<Dim, Size>(tables);
    return Level == 0     ? given
           : Level == dim ? given + direction * shape.num_points()
                          : work + level_offset(shape, Level);
  }

  /// A line to a lane where its length is a constant, and else an entry.
  template <int Axis, bool Forward>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Scalar* table, const Value* from, Value* to,
                                            Update how) const {
    constexpr bool fixed = !std::is_same_v<Size, AnySizes>;
    const Shape shape = shape_with<Dim, Size>(tables);
    const int rows = Forward ? shape.points[Axis] : shape.nodes[Axis];
    const int columns = Forward ? shape.nodes[Axis] : shape.points[Axis];
    const int inner = shape.size(Axis, Axis);
    const int count = shape.lines(Axis) * (fixed ? 1 : rows);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, count), [&](int index) {
      multiply_part<Forward>(table, rows, columns, inner, index, from, to, how);
    });
  }

  template <bool Forward>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply_part(const Scalar* table, int rows, int columns,
                                                        int inner, int index, const Value* from,
                                                        Value* to, Update how) {
    const int low = modulo(index, inner);
    const int high = quotient(index, inner);
    if constexpr (std::is_same_v<Size, AnySizes>) {
      const int row = modulo(high, rows);
      const Strided<const Scalar*> entries{table + (Forward ? row * columns : row),
                                           Forward ? 1 : rows};
      const Strided<const Value*> line{from + quotient(high, rows) * columns * inner + low, inner};
      Value sum = how == Update::add ? to[index] : Value{};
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
                           Strided<Value*>{to + high * rows * inner + low, inner}, how);
    }
  }
};

}  // namespace sumfact::detail
