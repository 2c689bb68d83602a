// The arithmetic of line.hpp for tables whose size is known only at run time.
//
// A line must be in registers to be fast, and so needs a length that is a constant. The code is
// therefore compiled once for each length, in steps of two. It loops over the rows of the table, so
// all of that together is no longer than a few contractions of a fixed size.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>

namespace sumfact::detail {

/// A table in the even-odd decomposition, which needs no symmetry: a row times a line is its even
/// part times the sums of mirrored entries, plus its odd part times their differences.
///
/// A row has one pair of parts for each such pair of entries. A middle entry is its own mirror
/// image and so counts twice, for which its even part is halved. Form::general stores every row,
/// and the two symmetric forms only the first half.
template <class Scalar>
struct AnyTable {
  const Scalar* entries = nullptr;  ///< On the device, and aligned for a pair of them.
  unsigned char rows = 0;
  unsigned char columns = 0;
  unsigned char form = 0;  ///< The value of a Form.

  SUMFACT_INLINE bool is(Form which) const { return form == index_of(which); }
  SUMFACT_INLINE int pairs() const { return (columns + 1) / 2; }
  SUMFACT_INLINE int stored_rows() const { return is(Form::general) ? rows : (rows + 1) / 2; }

  /// Multiplies a line. The entries of the result lie `step` apart, and may replace those of the
  /// line. `Pairs` must equal `pairs()`.
  template <int Pairs, class Line>
  SUMFACT_INLINE void multiply(const Line& in, Scalar* out, int step, Update update) const {
    Scalar sums[Pairs];
    Scalar differences[Pairs];
    repeat<Pairs>([&](int c) {
      const Scalar entry = in[c];
      const Scalar mirrored = in[columns - 1 - c];
      sums[c] = entry + mirrored;
      differences[c] = entry - mirrored;
    });
    const Scalar sign = is(Form::odd) ? -1 : 1;
    auto row = read_only<2>(entries);
    Scalar* mirrored = out + (rows - 1) * step;
    SUMFACT_UNROLL_BY(1)
    for (int left = stored_rows(); left > 0; --left) {
      Scalar even = -Scalar{};
      Scalar odd = -Scalar{};
      repeat<Pairs>([&](int c) {
        even += row[2 * c] * sums[c];
        odd += row[2 * c + 1] * differences[c];
      });
      // A middle row is written twice, so both old values are read before either is replaced.
      const bool adds = update == Update::add;
      const Scalar result = even + odd + (adds ? *out : -Scalar{});
      if (!is(Form::general)) {
        *mirrored = sign * (even - odd) + (adds ? *mirrored : -Scalar{});
      }
      *out = result;
      row += 2 * Pairs;
      out += step;
      mirrored -= step;
    }
  }

  /// Calls `use(multiply)`, where that is the member above for this table's length, which is at
  /// most `Longest`. A loop over lines belongs inside `use`, so that the length is looked up only
  /// once.
  template <int Longest, int Least = 1, class Use>
  SUMFACT_INLINE void with_multiply(const Use& use) const {
    if constexpr (2 * Least >= Longest) {
      use([&](const auto& in, Scalar* out, int step, Update update) {
        multiply<Least>(in, out, step, update);
      });
    } else if (constexpr int middle = (Least + Longest / 2) / 2; pairs() <= middle) {
      with_multiply<2 * middle, Least>(use);
    } else {
      with_multiply<Longest, middle + 1>(use);
    }
  }
};

/// Divides by a number that is known only at run time. A GPU has no instruction for that, so this
/// multiplies by 2^31 over the divisor, rounded up. That is exact while the product of the dividend
/// and the divisor is below 2^31.
class Divisor {
 public:
  struct Result {
    int quotient;
    int remainder;
  };

  Divisor() = default;

  SUMFACT_INLINE constexpr explicit Divisor(int divisor)
      : divisor_(divisor), reciprocal_(divide_up<unsigned>(1U << 31, divisor)) {}

  SUMFACT_INLINE constexpr int value() const { return divisor_; }

  SUMFACT_INLINE constexpr Result divide(int count) const {
    const auto whole =
        static_cast<int>(static_cast<unsigned long long>(2U * count) * reciprocal_ >> 32);
    return {whole, count - whole * divisor_};
  }

 private:
  int divisor_ = 1;
  unsigned reciprocal_ = 1U << 31;
};

}  // namespace sumfact::detail
