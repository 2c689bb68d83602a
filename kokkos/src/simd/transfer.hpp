// Between users' arrays and tiles, whose packs hold one entry of several items.
#pragma once

#include "simd/lookahead.hpp"
#include "simd/pack.hpp"

namespace sumfact::detail::simd {

/// `length` entries of each pack of a chunk. Those of the next pack start `pitch` further on.
template <class Scalar>
struct Slice {
  Pack<Scalar>* data;
  int length;
  int pitch;
};

/// Lanes past the last item become zero.
template <class Scalar>
void gather(const Field<const Scalar>& from, int items, const Slice<Scalar>& to, Cursor& cursor);

template <class Scalar>
void scatter(const Slice<Scalar>& from, const Field<Scalar>& to, int items, Update update,
             Cursor& cursor);

}  // namespace sumfact::detail::simd
