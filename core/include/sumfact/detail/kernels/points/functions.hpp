// The functions of each axis at any coordinate.
//
// An axis has T *terms*, one for each of T nodes. Term k is the product of the distances from x to
// all nodes but k, which is a Lagrange polynomial up to a factor. Products lose no digits, wherever
// the nodes lie. Each function of the axis, and its derivative, is a sum of the terms.
//
// The coefficients of those sums are packed like the tables of a basis whose nodes are the terms
// and whose points are the functions: B gives values and G derivatives. `Shape` here is that
// basis's. After the packed tables comes a TermBlock for each distinct axis.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>

namespace sumfact::detail {

/// Longer lines do not fit in registers, and take RunTimeFunctions.
inline constexpr int longest_fixed_line = 16;

/// The `strip` of RunTimeFunctions.
inline constexpr int run_time_strip = 4;

/// Where each entry lies in the block that describes the terms of an axis.
struct TermBlock {
  /// A power of two that coordinates are multiplied by. It makes the interval about 4 wide, where
  /// products of distances stay near 1.
  static constexpr int scale = 0;

  /// A factor of each distance that makes the width exactly 4. Only a line of more than
  /// `max_axis_size` terms needs that to stay within the range of float. For others it is 1.
  static constexpr int damping = 1;

  /// Not zero if B is diagonal, as it is where function k belongs to node k.
  static constexpr int is_diagonal = 2;

  /// The scaled nodes. What rounding them to the scalar type took off follows, node by node.
  static constexpr int nodes = 3;

  SUMFACT_INLINE static constexpr int size(int terms) { return nodes + 2 * terms; }

  /// Where the block of an axis starts in the tables.
  SUMFACT_INLINE static constexpr int offset(const Shape& shape, int axis) {
    int start = packed_size(shape, Flow::forward);
    for (int below = 0; below < (shape.uniform ? 0 : axis); ++below) {
      start += size(shape.nodes[below]);
    }
    return start;
  }
};

/// The entries of the packed tables and of all term blocks.
SUMFACT_INLINE constexpr int point_tables_size(const Shape& shape) {
  const int last = shape.dim - 1;
  return TermBlock::offset(shape, last) + TermBlock::size(shape.nodes[last]);
}

/// Whether they leave space for the other arguments of a kernel.
SUMFACT_INLINE constexpr bool point_tables_fit_in_arguments(const Shape& shape, int scalar_bytes) {
  return point_tables_size(shape) * scalar_bytes <= max_table_argument_bytes;
}

template <class Value, int Capacity>
struct Tabulated {
  Value entries[Capacity];

  SUMFACT_INLINE Value operator[](int i) const { return entries[i]; }
};

/// Writes the terms at `x`, by one pass up the nodes and one down. `Count` is their number, or 0
/// if that is only known at run time, as `count`.
template <class Scalar, int Count, class Block, class Value>
SUMFACT_INLINE void evaluate_terms(Block block, int count, Value x, Value* terms) {
  [[maybe_unused]] constexpr int unroll = Count > 0 ? Count : 1;
  const int size = Count > 0 ? Count : count;
  const Value scaled = x * block[TermBlock::scale];
  const auto distance_to = [&](int k) {
    Value distance = scaled - block[TermBlock::nodes + k];
    if constexpr (sizeof(Scalar) < sizeof(double)) {  // Nodes are doubles, so a double holds them.
      distance -= block[TermBlock::nodes + size + k];
    }
    return Count > 0 ? distance : distance * block[TermBlock::damping];
  };
  Value product = Value{} + 1;
  SUMFACT_UNROLL_BY(unroll)
  for (int k = 0; k < size; ++k) {
    terms[k] = product;
    product *= distance_to(k);
  }
  product = Value{} + 1;
  SUMFACT_UNROLL_BY(unroll)
  for (int k = size - 1; k > 0; --k) {
    product *= distance_to(k);
    terms[k - 1] *= product;
  }
}

/// The functions of a basis whose sizes are constants. `Sized` gives `Scalar` and `shape`. A
/// `Value` is a scalar, or a pack with one for each point that is worked on at once.
template <class Sized, bool Inline, class ValueType = typename Sized::Scalar>
struct FixedFunctions {
  using Scalar = typename Sized::Scalar;
  using Value = ValueType;

  static constexpr int dim = Sized::shape.dim;

  /// The nodes along the first axis that one thread of a transpose sums.
  static constexpr int strip = Sized::shape.points[0];

  /// The nodes that a thread stages at a time. That is its share where an element has the usual
  /// number of points, as far as registers allow.
  static constexpr int usual_points = 20;
  static constexpr int longest_burst = 8;
  static constexpr int burst =
      smaller(divide_up(Sized::shape.num_points(), usual_points), longest_burst);

  /// Unrolling keeps an axis's functions in registers. It stops where the loops would span more
  /// nodes than this, since the code would then outgrow the instruction cache.
  static constexpr int most_unrolled_nodes = 1000;
  template <int Axis>
  static constexpr int unroll = Sized::shape.size(dim, Axis + 1) <= most_unrolled_nodes
                                    ? Sized::shape.points[Axis]
                                    : 1;

  template <int Axis>
  using Terms = Tabulated<Value, Sized::shape.nodes[Axis]>;

  template <int Axis>
  using Line = Tabulated<Value, Sized::shape.points[Axis]>;

  PackedTables<Scalar, point_tables_size(Sized::shape), Inline> tables;

  static FixedFunctions of(const Shape& /*shape*/, const Scalar* on_host, const Scalar* on_device) {
    FixedFunctions functions{};
    functions.tables.set(on_host, on_device);
    return functions;
  }

  /// The functions of an axis.
  template <int Axis>
  static constexpr int fixed_count = Sized::shape.points[Axis];

  template <int Axis>
  SUMFACT_INLINE int count() const {
    return fixed_count<Axis>;
  }

  template <int Axis>
  SUMFACT_INLINE Terms<Axis> terms_at(Value x) const {
    constexpr int block = TermBlock::offset(Sized::shape, Axis);
    constexpr int count = Sized::shape.nodes[Axis];
    Terms<Axis> terms;
    evaluate_terms<Scalar, count>(tables.get() + block, count, x, terms.entries);
    return terms;
  }

  /// The values or the derivatives of an axis's functions.
  template <int Axis, Factor factor>
  SUMFACT_INLINE Line<Axis> sum(const Terms<Axis>& terms) const {
    constexpr int block = TermBlock::offset(Sized::shape, Axis);
    const auto table = fixed_table<Sized, Step<Flow::forward, Axis, factor, 0>>(tables);
    constexpr int rows = decltype(table)::rows;
    Line<Axis> functions;
    if constexpr (factor == Factor::interp && rows == decltype(table)::columns) {
      if (tables.get()[block + TermBlock::is_diagonal] != 0) {
        SUMFACT_UNROLL
        for (int i = 0; i < rows; ++i) {
          functions.entries[i] = table.row(i)[i] * terms[i];
        }
        return functions;
      }
    }
    clear<rows>(functions.entries);
    table.accumulate(terms.entries, functions.entries);
    return functions;
  }
};

/// Functions that are summed when they are asked for. The terms must outlive this.
template <class Scalar, class Value, int MostTerms>
struct LazyLine {
  const Scalar* coefficients;
  const Value* terms;
  int count;  ///< Of the terms.
  bool is_diagonal;

  SUMFACT_INLINE Value operator[](int i) const {
    const Scalar* const row = coefficients + i * count;
    if (is_diagonal) {
      return row[i] * terms[i];
    }
    if constexpr (MostTerms > max_axis_size) {
      if (count > max_axis_size) {
        return compensated_sum(row);
      }
    }
    Value sum{};
    for (int k = 0; k < count; ++k) {
      sum += row[k] * terms[k];
    }
    return sum;
  }

  /// Kahan's sum. In a long line, a few large terms are followed by hundreds of small ones, and
  /// rounding after each would cost a digit.
  SUMFACT_INLINE Value compensated_sum(const Scalar* row) const {
    Value sum{};
    Value excess{};
    for (int k = 0; k < count; ++k) {
      const Value addend = row[k] * terms[k] - excess;
      const Value next = sum + addend;
      excess = (next - sum) - addend;
      sum = next;
    }
    return sum;
  }

  SUMFACT_INLINE Tabulated<Value, max_axis_size> tabulated(int functions) const {
    Tabulated<Value, max_axis_size> line;
    for (int i = 0; i < functions; ++i) {
      line.entries[i] = (*this)[i];
    }
    return line;
  }
};

/// The last axis's functions are used once each, so they are not stored.
template <class Lazy, class Value, bool Last>
struct RunTimeLine {
  using Type = Tabulated<Value, max_axis_size>;
};

template <class Lazy, class Value>
struct RunTimeLine<Lazy, Value, true> {
  using Type = Lazy;
};

/// FixedFunctions for any sizes.
template <class ScalarType, int Dim, class ValueType = ScalarType>
class RunTimeFunctions {
 public:
  using Scalar = ScalarType;
  using Value = ValueType;

  static constexpr int dim = Dim;
  static constexpr int strip = run_time_strip;
  static constexpr int burst = 4;

  template <int Axis>
  static constexpr int unroll = 1;

  template <int Axis>
  static constexpr int fixed_count = 0;

  static constexpr int most_terms = Dim == 1 ? max_axis_size_1d : max_axis_size;
  using Lazy = LazyLine<Scalar, Value, most_terms>;

  template <int Axis>
  using Terms = Tabulated<Value, most_terms>;

  template <int Axis>
  using Line = typename RunTimeLine<Lazy, Value, Axis + 1 == Dim>::Type;

  RunTimeFunctions(const Shape& shape, const Scalar* tables) : tables_(tables) {
    for (int axis = 0; axis < Dim; ++axis) {
      slots_[axis][0] = table_slot(shape, Flow::forward, axis, Factor::interp);
      slots_[axis][1] = table_slot(shape, Flow::forward, axis, Factor::grad);
      blocks_[axis] = TermBlock::offset(shape, axis);
    }
  }

  static RunTimeFunctions of(const Shape& shape, const Scalar* /*on_host*/,
                             const Scalar* on_device) {
    return {shape, on_device};
  }

  template <int Axis>
  SUMFACT_INLINE int count() const {
    return slots_[Axis][0].rows;
  }

  template <int Axis>
  SUMFACT_INLINE Terms<Axis> terms_at(Value x) const {
    Terms<Axis> terms;
    evaluate_terms<Scalar, 0>(tables_ + blocks_[Axis], slots_[Axis][0].columns, x, terms.entries);
    return terms;
  }

  template <int Axis, Factor factor>
  SUMFACT_INLINE Line<Axis> sum(const Terms<Axis>& terms) const {
    const TableSlot& slot = slots_[Axis][index_of(factor)];
    const bool is_diagonal =
        factor == Factor::interp && tables_[blocks_[Axis] + TermBlock::is_diagonal] != 0;
    const Lazy lazy{tables_ + slot.offset, terms.entries, slot.columns, is_diagonal};
    if constexpr (Axis + 1 == Dim) {
      return lazy;
    } else {
      return lazy.tabulated(slot.rows);
    }
  }

 private:
  const Scalar* tables_;
  TableSlot slots_[Dim][2];
  int blocks_[Dim];
};

}  // namespace sumfact::detail
