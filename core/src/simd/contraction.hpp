// A table times every line of a tile. One such kernel serves every axis and dimension.
#pragma once

#include <memory>
#include <vector>

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/registry.hpp>

#include "simd/lookahead.hpp"
#include "simd/pack.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
struct Product;

template <class Scalar>
using Multiply = void (*)(const Product<Scalar>&, Tiles<Scalar>, Cursor&);

/// For one pack of items, tile `from` is (outer, column, inner) and tile `to` is (outer, row,
/// inner), the last index fastest.
template <class Scalar>
struct Product {
  Multiply<Scalar> multiply;
  std::shared_ptr<const void> table;  ///< As `multiply` wants it.
  int rows;
  int columns;
  int outer = 1;
  int inner = 1;
  int from = 0;
  int to = 0;
  Update update = Update::overwrite;

  int lines(int packs) const { return packs * outer * inner; }

  /// If so, `multiply` reads a whole line before it writes any of it.
  bool has_fixed_size() const;

  /// How often `multiply` advances its cursor.
  Index advances(int packs) const;
};

/// Steps through the lines of a product.
template <class Scalar>
class Lines {
 public:
  SUMFACT_INLINE Lines(const Product<Scalar>& product, Tiles<Scalar> tiles)
      : in{tiles[product.from], product.inner},
        out{tiles[product.to], product.inner},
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

/// An entry of a listed table. Only AVX-512 spreads a scalar operand over its lanes at no cost.
template <class Scalar>
using Entry = std::conditional_t<vector_bytes == 64, Scalar, Pack<Scalar>>;

/// The table is of Entry, as packed_tables.hpp has it.
template <class Scalar, int Rows, int Columns, Form form>
void multiply_fixed(const Product<Scalar>& product, Tiles<Scalar> tiles, Cursor& shared_cursor) {
  const FixedTable<const Entry<Scalar>*, Rows, Columns, form> table{
      static_cast<const Entry<Scalar>*>(product.table.get())};
  const Update update = product.update;
  Cursor cursor = shared_cursor;
  Lines<Scalar> lines(product, tiles);
  for (int left = product.lines(tiles.packs); left > 0; --left) {
    multiply_line<Pack<Scalar>>(table, lines.in, lines.out, update);
    lines.next();
    cursor.advance();
  }
  shared_cursor = cursor;
}

/// The table is of Scalar, general and column-major.
template <class Scalar>
void multiply_any_size(const Product<Scalar>& product, Tiles<Scalar> tiles, Cursor& cursor);

/// The products of one listed axis.
template <class Scalar>
struct AxisKernels {
  Multiply<Scalar> functions[2][4];  ///< By Flow and Form.
};

using AxisRegistry = Registry<AxisKernels<float>, AxisKernels<double>>;

/// Its shapes are 1D, and serve that axis in any dimension.
const AxisRegistry& listed_axes();

}  // namespace sumfact::detail::simd
