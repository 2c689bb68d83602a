// Where an apply leaves the outputs that pass through no basis: point data go to their View, and
// integrals and maxima to *partial totals*, which a last kernel joins.
#pragma once

#include <span>

#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/operator/callbacks.hpp>

namespace sumfact::detail {

/// Part of one entry of an integral or of a maximum. All its bits are zero while it has no point.
union PartialTotal {
  double sum;

  /// The largest number so far, as an integer that is ordered as the numbers are, with NaN on top.
  /// Every GPU has an atomic maximum of integers, and no flag of a compiler lets that lose a NaN.
  unsigned long long rank;

  static constexpr unsigned long long sign = 1ULL << 63;

  SUMFACT_INLINE static unsigned long long rank_of(double number) {
    constexpr unsigned long long exponent = 0x7ffULL << 52;
    const auto bits = __builtin_bit_cast(unsigned long long, number);
    // With conditions in place of masks, AMD's compiler would branch and take thrice the registers.
    const unsigned long long is_nan = (exponent - (bits & ~sign)) >> 63;
    return (bits ^ (-(bits >> 63) | sign)) | -is_nan;
  }

  SUMFACT_INLINE static double number_of(unsigned long long own) {
    return __builtin_bit_cast(double, (own & sign) != 0 ? own & ~sign : ~own);
  }

  /// Takes in one point.
  SUMFACT_INLINE void add(ArgumentKind kind, double number) {
    if (kind == ArgumentKind::integral) {
      sum += number;
    } else {
      rank = larger(rank, rank_of(number));
    }
  }
};

/// One direct output of one apply.
template <class Scalar>
struct DirectTarget {
  ArgumentKind kind;
  int entries;
  PointField<Scalar> array;  ///< The user's, as (row, entry, point). A total has only entries.
  PartialTotal* partials;    ///< Of a total, as (entry, slot).
  int slots;
};

/// On a host, this passes on the direct planes of some rows, after the physics has run on them. A
/// worker has a slot of its own for each point of a row, so it needs no atomics.
template <class Scalar>
void write_direct_rows(std::span<const DirectTarget<Scalar>> targets, const Signature& signature,
                       const PointRows<Scalar>& rows, const Maps<Scalar>& maps, int worker);

}  // namespace sumfact::detail
