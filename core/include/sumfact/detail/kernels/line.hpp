// The arithmetic of a contraction on one line, that is, on the entries of an element along one
// axis: out += table * in. A `Value` here is a scalar, or a type that acts as one, such as a SIMD
// pack.
#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// A view of entries that lie a constant step apart in memory.
template <class Pointer, class Offset = int>
struct Strided {
  Pointer first;
  Offset step;

  SUMFACT_INLINE decltype(auto) operator[](int i) const { return first[i * step]; }
};

/// Calls `visit(k)` for each k below `Count`, in an unrolled loop.
template <int Count, class Visit>
SUMFACT_INLINE void repeat(const Visit& visit) {
  SUMFACT_UNROLL
  for (int k = 0; k < Count; ++k) {
    visit(k);
  }
}

/// Returns `sum` plus the dot product of the first `Count` entries of `row` and `line`.
template <int Count, class Row, class Line, class Value>
SUMFACT_INLINE Value add_dot(Value sum, const Row& row, const Line& line) {
  SUMFACT_UNROLL
  for (int i = 0; i < Count; ++i) {
    sum += row[i] * line[i];
  }
  return sum;
}

/// What is known of a table's entries, which decides how it is stored and applied.
///
/// Reversing the order of both rows and columns leaves an `even` table unchanged, and negates an
/// `odd` one. Such a table is stored in its even-odd decomposition, which halves both its size and
/// the multiplications. Only the first half of the rows is kept, including a middle one. Of a row
/// `a` with n entries, the even part (a[c] + a[n - 1 - c]) / 2 is stored first, including a middle
/// column, and then the odd part (a[c] - a[n - 1 - c]) / 2. The identity is not stored at all.
enum class Form { general, identity, even, odd };

/// A table whose size and form are known at compile time. The strides apply only to the general
/// form.
template <class Pointer, int Rows, int Columns, Form form = Form::general, int RowStride = Columns,
          int ColumnStride = 1>
struct FixedTable {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;

  Pointer entries;

  SUMFACT_INLINE Strided<Pointer> row(int r) const {
    return {entries + r * RowStride, ColumnStride};
  }

  /// Adds the product of this table and the line `in` to the line `out`.
  template <class Value>
  SUMFACT_INLINE void accumulate(const Value* in, Value* out) const {
    if constexpr (form == Form::even || form == Form::odd) {
      accumulate_even_odd(in, out);
    } else {
      SUMFACT_UNROLL
      for (int r = 0; r < Rows; ++r) {
        out[r] = form == Form::identity ? out[r] + in[r] : add_dot<Columns>(out[r], row(r), in);
        SUMFACT_LIMIT_LOOKAHEAD();
      }
    }
  }

 private:
  /// Splits the input into its even and odd parts. The products of those with the two parts of a
  /// stored row give both that row's result and the result of its mirror image.
  template <class Value>
  SUMFACT_INLINE void accumulate_even_odd(const Value* in, Value* out) const {
    constexpr int odds = Columns / 2;
    constexpr int evens = Columns - odds;
    Value halves[Columns];
    halves[evens - 1] = in[evens - 1];
    SUMFACT_UNROLL
    for (int c = 0; c < odds; ++c) {
      halves[c] = in[c] + in[Columns - 1 - c];
      halves[evens + c] = in[c] - in[Columns - 1 - c];
    }
    SUMFACT_UNROLL
    for (int r = 0; r < Rows / 2; ++r) {
      const auto even = add_dot<evens>(Value{}, entries + r * Columns, halves);
      const auto odd = add_dot<odds>(Value{}, entries + r * Columns + evens, halves + evens);
      out[r] += even + odd;
      out[Rows - 1 - r] += form == Form::even ? even - odd : odd - even;
    }
    if constexpr (Rows % 2 == 1) {
      // The middle row is its own mirror image, so one of its parts is zero.
      constexpr int r = Rows / 2;
      constexpr int part = form == Form::even ? 0 : evens;
      constexpr int count = form == Form::even ? evens : odds;
      out[r] = add_dot<count>(out[r], entries + r * Columns + part, halves + part);
    }
  }
};

/// Sets a line to zero, ready to be accumulated into. It uses negative zero, which is the exact
/// identity of floating-point addition, so that compilers can drop the first addition. They must
/// keep an addition to positive zero.
template <int Count, class Value>
SUMFACT_INLINE void clear(Value* line) {
  SUMFACT_UNROLL
  for (int i = 0; i < Count; ++i) {
    line[i] = -Value{};
  }
}

template <int Count, class From, class To>
SUMFACT_INLINE void copy_line(const From& from, To&& to) {
  SUMFACT_UNROLL
  for (int i = 0; i < Count; ++i) {
    to[i] = from[i];
  }
}

template <int Count, class From, class Value>
SUMFACT_INLINE void add_line(const From& from, Value* to) {
  SUMFACT_UNROLL
  for (int i = 0; i < Count; ++i) {
    to[i] += from[i];
  }
}

/// Loads a line into registers, multiplies it by a table, and writes or adds the result to `out`.
/// The whole line is read before any of it is written, so `in` and `out` may overlap.
template <class Value, class Table, class In, class Out>
SUMFACT_INLINE void multiply_line(const Table& table, const In& in, const Out& out, Update update) {
  Value line[Table::columns];
  Value result[Table::rows];
  copy_line<Table::columns>(in, line);
  clear<Table::rows>(result);
  table.accumulate(line, result);
  if (update == Update::add) {
    add_line<Table::rows>(out, result);
  }
  copy_line<Table::rows>(result, out);
}

}  // namespace sumfact::detail
