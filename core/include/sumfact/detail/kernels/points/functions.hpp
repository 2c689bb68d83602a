// The functions of each axis at any coordinate, from their Chebyshev coefficients.
//
// Coefficients are packed like the tables of a basis whose nodes are the Chebyshev terms and whose
// points are the functions: B gives values and G derivatives. `Shape` here is that basis's.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>

namespace sumfact::detail {

/// Longer lines do not fit in registers, and take RunTimeFunctions.
inline constexpr int longest_fixed_line = 16;

inline constexpr int run_time_strip = 4;

template <class Value, int Capacity>
struct Tabulated {
  Value entries[Capacity];

  SUMFACT_INLINE Value operator[](int i) const { return entries[i]; }
};

/// `Sized` gives `Scalar` and `shape`. A `Value` is one for each point that is worked on at once.
template <class Sized, bool Inline, class ValueType = typename Sized::Scalar>
struct FixedFunctions {
  using Scalar = typename Sized::Scalar;
  using Value = ValueType;

  static constexpr int dim = Sized::shape.dim;

  /// The nodes along the first axis that one thread of a transpose sums.
  static constexpr int strip = Sized::shape.points[0];

  /// The nodes that a thread stages at a time: its share where elements have some 20 points.
  static constexpr int burst = smaller(divide_up(Sized::shape.num_points(), 20), 8);

  /// Unrolling keeps an axis's functions in registers, as far as the code stays within its cache.
  template <int Axis>
  static constexpr int unroll = Sized::shape.size(dim, Axis + 1) <= 1000 ? Sized::shape.points[Axis]
                                                                         : 1;

  template <int Axis>
  using Line = Tabulated<Value, Sized::shape.points[Axis]>;

  PackedTables<Scalar, packed_size(Sized::shape, Flow::forward), Inline> tables;

  static FixedFunctions of(const Shape& /*shape*/, const Scalar* on_host, const Scalar* on_device) {
    FixedFunctions functions{};
    functions.tables.set(on_host, on_device);
    return functions;
  }

  template <int Axis>
  SUMFACT_INLINE int count() const {
    constexpr int known = Sized::shape.points[Axis];
    return known;
  }

  template <int Axis, Factor factor>
  SUMFACT_INLINE Line<Axis> at(Value x) const {
    const auto table = fixed_table<Sized, Step<Flow::forward, Axis, factor, 0>>(tables);
    constexpr int rows = decltype(table)::rows;
    constexpr int columns = decltype(table)::columns;
    Value terms[columns] = {Value{} + 1};
    SUMFACT_UNROLL
    for (int k = 1; k < columns; ++k) {
      terms[k] = k == 1 ? x : 2 * x * terms[k - 1] - terms[k - 2];
    }
    Line<Axis> functions;
    clear<rows>(functions.entries);
    table.accumulate(terms, functions.entries);
    return functions;
  }
};

/// Functions that are summed when they are asked for.
template <class Scalar, class Value>
struct Series {
  const Scalar* coefficients;
  int terms;
  Value x;

  /// Clenshaw's recurrence.
  SUMFACT_INLINE Value operator[](int i) const {
    const Scalar* const row = coefficients + i * terms;
    Value near{};
    Value far{};
    for (int k = terms - 1; k > 0; --k) {
      const Value next = 2 * x * near + (row[k] - far);
      far = near;
      near = next;
    }
    return x * near + (row[0] - far);
  }
};

/// The last axis's functions are used once each, and in 1D are too many to store.
template <class Scalar, class Value, bool Last>
struct RunTimeLine {
  using Type = Tabulated<Value, max_axis_size>;
};

template <class Scalar, class Value>
struct RunTimeLine<Scalar, Value, true> {
  using Type = Series<Scalar, Value>;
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
  using Line = typename RunTimeLine<Scalar, Value, Axis + 1 == Dim>::Type;

  RunTimeFunctions(const Shape& shape, const Scalar* tables) : tables_(tables) {
    for (int axis = 0; axis < Dim; ++axis) {
      slots_[axis][0] = table_slot(shape, Flow::forward, axis, Factor::interp);
      slots_[axis][1] = table_slot(shape, Flow::forward, axis, Factor::grad);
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

  template <int Axis, Factor factor>
  SUMFACT_INLINE Line<Axis> at(Value x) const {
    const TableSlot& slot = slots_[Axis][index_of(factor)];
    const Series<Scalar, Value> series{tables_ + slot.offset, slot.columns, x};
    if constexpr (Axis + 1 == Dim) {
      return series;
    } else {
      Line<Axis> functions{};
      for (int i = 0; i < slot.rows; ++i) {
        functions.entries[i] = series[i];
      }
      return functions;
    }
  }

 private:
  const Scalar* tables_;
  TableSlot slots_[Dim][2];
};

}  // namespace sumfact::detail
