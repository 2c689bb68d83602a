// The product for tables whose size is known only at run time: those of dense bases, and of axes
// that are not in the shape list.
#include "simd/contraction.hpp"

namespace sumfact::detail::simd {
namespace {

/// The most rows that are summed at a time. A band of rows is applied to two lines at once, so that
/// each load serves several multiplications. The 12 sums and their operands then fill the 16 vector
/// registers of AVX2.
constexpr int widest_band = 6;

/// Applies `rows` rows of the table, from `first` on, to the lines `a` and `b`. It recurses until
/// `Band` equals `rows`, since the sums stay in registers only if their number is a constant.
template <int Band, class Scalar>
SUMFACT_INLINE void multiply_band(const Product<Scalar>& product, int first, int rows,
                                  const Lines<Scalar>& a, const Lines<Scalar>& b) {
  if constexpr (Band > 1) {
    if (rows < Band) {
      return multiply_band<Band - 1>(product, first, rows, a, b);
    }
  }
  Pack<Scalar> sums[2][Band] = {};
  if (product.update == Update::add) {
    SUMFACT_UNROLL
    for (int r = 0; r < Band; ++r) {
      sums[0][r] = a.out[first + r];
      sums[1][r] = b.out[first + r];
    }
  }
  const auto* const table = static_cast<const Scalar*>(product.table.get());
  for (int c = 0; c < product.columns; ++c) {
    const Scalar* const column = table + Index{c} * product.rows + first;
    SUMFACT_UNROLL
    for (int r = 0; r < Band; ++r) {
      sums[0][r] += column[r] * a.in[c];
      sums[1][r] += column[r] * b.in[c];
    }
  }
  SUMFACT_UNROLL
  for (int r = 0; r < Band; ++r) {
    a.out[first + r] = sums[0][r];
    b.out[first + r] = sums[1][r];
  }
}

}  // namespace

template <class Scalar>
bool Product<Scalar>::has_fixed_size() const {
  return multiply != multiply_any_size<Scalar>;
}

template <class Scalar>
Index Product<Scalar>::advances(int packs) const {
  return has_fixed_size() ? lines(packs)
                          : divide_up<Index>(lines(packs), 2) * divide_up(rows, widest_band);
}

template <class Scalar>
void multiply_any_size(const Product<Scalar>& product, Tiles<Scalar> tiles, Cursor& shared_cursor) {
  // Spread the rows evenly over the fewest bands.
  const int band = divide_up(product.rows, divide_up(product.rows, widest_band));
  Cursor cursor = shared_cursor;
  Lines<Scalar> lines(product, tiles);
  for (int left = product.lines(tiles.packs); left > 0; left -= 2) {
    const Lines<Scalar> before = lines;
    if (left > 1) {  // A last line that has no partner is paired with itself.
      lines.next();
    }
    for (int first = 0; first < product.rows; first += band) {
      multiply_band<widest_band>(product, first, smaller(band, product.rows - first), before,
                                 lines);
      cursor.advance();
    }
    lines.next();
  }
  shared_cursor = cursor;
}

template struct Product<float>;
template struct Product<double>;
template void multiply_any_size(const Product<float>&, Tiles<float>, Cursor&);
template void multiply_any_size(const Product<double>&, Tiles<double>, Cursor&);

}  // namespace sumfact::detail::simd
