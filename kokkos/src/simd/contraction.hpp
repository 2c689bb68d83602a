// A table times every line of a tile. Only the table's sizes are constants, so one such kernel
// serves every axis and dimension.
#pragma once

#include <vector>

#include <sumfact/detail/line.hpp>
#include <sumfact/detail/listing.hpp>

#include "simd/lookahead.hpp"
#include "simd/pack.hpp"

namespace sumfact::detail::simd {

/// `in` is (outer, column, inner) and `out` (outer, row, inner), the last index fastest.
template <class Scalar>
struct Product {
  const Scalar* table;
  int rows;
  int columns;
  int outer;
  int inner;
  const Pack<Scalar>* in;
  Pack<Scalar>* out;
  Update update;
};

template <class Scalar>
using Multiply = void (*)(const Product<Scalar>&, Cursor&);

/// Steps through the lines of a product.
template <class Scalar>
class Lines {
 public:
  SUMFACT_INLINE explicit Lines(const Product<Scalar>& product)
      : in{product.in, product.inner},
        out{product.out, product.inner},
        in_skip_((product.columns - 1) * in.step),
        out_skip_((product.rows - 1) * out.step),
        left_(in.step) {}

  SUMFACT_INLINE void next() {
    ++in.first;
    ++out.first;
    if (--left_ == 0) {
      in.first += in_skip_;
      out.first += out_skip_;
      left_ = in.step;
    }
  }

  Strided<const Pack<Scalar>*, Index> in;
  Strided<Pack<Scalar>*, Index> out;

 private:
  Index in_skip_;
  Index out_skip_;
  Index left_;
};

/// The table is as packed_tables.hpp has it.
template <class Scalar, int Rows, int Columns, Form form>
void multiply_fixed(const Product<Scalar>& product, Cursor& shared_cursor) {
  const FixedTable<const Scalar*, Rows, Columns, form> table{product.table};
  const Update update = product.update;
  Cursor cursor = shared_cursor;
  Lines<Scalar> lines(product);
  for (int left = product.outer * product.inner; left > 0; --left) {
    multiply_line<Pack<Scalar>>(table, lines.in, lines.out, update);
    lines.next();
    cursor.advance();
  }
  shared_cursor.position = cursor.position;
}

/// The table is general and column-major.
template <class Scalar>
void multiply_any_size(const Product<Scalar>& product, Cursor& cursor);

/// What a Listing holds. Its shape is one axis.
template <class Scalar>
struct Multiplies {
  Multiply<Scalar> functions[2][4];  ///< By Flow and Form.
};

const std::vector<Listing>& listings();

}  // namespace sumfact::detail::simd
