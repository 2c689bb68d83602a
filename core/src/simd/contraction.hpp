// Products, which multiply every line of a tile of packs by one table. The strides are run-time
// values, so the kernel for one size of table serves every axis and dimension.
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

/// A kernel that runs a product. It advances the cursor as it goes, to prefetch the next chunk.
template <class Scalar>
using Multiply = void (*)(const Product<Scalar>&, Tiles<Scalar>, Cursor&);

/// One contraction of a program. For each pack of items, the tile `from` is indexed (outer, column,
/// inner) and the tile `to` (outer, row, inner), with the last index fastest. So `inner` spans the
/// axes below the contracted one, and `outer` those above it.
template <class Scalar>
struct Product {
  Multiply<Scalar> multiply;
  std::shared_ptr<const void> table;  ///< Its type and layout are those that `multiply` expects.
  int rows;
  int columns;
  int outer = 1;
  int inner = 1;
  int from = 0;
  int to = 0;
  Update update = Update::overwrite;

  /// The number of lines in `packs` packs of items.
  int lines(int packs) const { return packs * outer * inner; }

  /// Whether `multiply` is specialized for the size of the table. If so, it reads a whole line
  /// before it writes any of it, which allows a product in place.
  bool has_fixed_size() const;

  /// How many times `multiply` advances its cursor on `packs` packs of items.
  Index advances(int packs) const;
};

/// Steps through the lines of a product. `in` and `out` are the current line in its two tiles.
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
  // Runs of `inner` lines start at adjacent packs. The skips lead from the end of one run to the
  // start of the next, and `left_` counts the lines that remain in this one.
  Index in_skip_;
  Index out_skip_;
  Index left_;
};

/// Whether arithmetic can broadcast a scalar operand from memory at no cost, as only AVX-512 does.
inline constexpr bool broadcasts_operands = vector_bytes == 64;

/// An entry of a table of fixed size. Where a broadcast would cost an instruction, the table holds
/// whole packs, with the same scalar in every lane.
template <class Scalar>
using Entry = std::conditional_t<broadcasts_operands, Scalar, Pack<Scalar>>;

/// The kernel for a table of fixed size. The table holds values of type Entry, in the layout that
/// `form` gives it in packed_tables.hpp.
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

/// The kernel for a table of any size. The table holds scalars, in the general form and
/// column-major. The two tiles must not overlap.
template <class Scalar>
void multiply_any_size(const Product<Scalar>& product, Tiles<Scalar> tiles, Cursor& cursor);

/// The kernels for one pair of sizes P and Q from the shape list.
template <class Scalar>
struct AxisKernels {
  Multiply<Scalar> functions[2][4];  ///< Indexed by Flow and Form. The identity has none.
};

using AxisRegistry = Registry<AxisKernels<float>, AxisKernels<double>>;

/// The registry of those kernels. Its shapes are 1D, and each serves an axis of that size in a
/// basis of any dimension.
const AxisRegistry& listed_axes();

}  // namespace sumfact::detail::simd
