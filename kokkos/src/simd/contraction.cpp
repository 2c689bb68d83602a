#include "simd/contraction.hpp"

namespace sumfact::detail::simd {
namespace {

/// Two lines times a band of rows, so that each load serves several products. Their 12 sums and
/// the operands fill the 16 registers of AVX2.
constexpr int widest_band = 6;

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
  for (int c = 0; c < product.columns; ++c) {
    const Scalar* const column = product.table + c * product.rows + first;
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
void multiply_any_size(const Product<Scalar>& given, Cursor& shared_cursor) {
  const Product<Scalar> product = given;
  const int band = divide_up(product.rows, divide_up(product.rows, widest_band));
  Cursor cursor = shared_cursor;
  Lines<Scalar> lines(product);
  for (int left = product.outer * product.inner; left > 0; left -= 2) {
    const Lines<Scalar> before = lines;
    if (left > 1) {  // An odd line out is its own partner.
      lines.next();
    }
    for (int first = 0; first < product.rows; first += band) {
      multiply_band<widest_band>(product, first, smaller(band, product.rows - first), before,
                                 lines);
      cursor.advance();
    }
    lines.next();
  }
  shared_cursor.position = cursor.position;
}

template void multiply_any_size(const Product<float>&, Cursor&);
template void multiply_any_size(const Product<double>&, Cursor&);

}  // namespace sumfact::detail::simd
