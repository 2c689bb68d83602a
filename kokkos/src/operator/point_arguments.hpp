// The checks of point data, integrals and maxima.
#pragma once

#include "operator/term.hpp"

namespace sumfact::detail {

/// The extents (row, point) of point data. At Points, all are in one row.
struct PointExtents {
  Index rows;
  Index points;
};

/// Of point data that have passed the check below.
template <class Scalar>
PointExtents extents_of(const AnyPointArgument<Scalar>& data, bool is_ragged) {
  const Layout& layout = data.view.layout;
  return is_ragged ? PointExtents{1, layout.extents[0]}
                   : PointExtents{layout.extents[0], layout.extents[layout.rank - 1]};
}

/// `fields` are still those of the whole mesh. Throws std::invalid_argument.
template <class Scalar, class Exec>
void check_point_arguments(const Definition<Scalar, Exec>& definition,
                           const TermFields<Scalar, Exec>& fields);

/// Refuses an output that overlaps an array to which the term is bound, other than `except`.
template <class Scalar, class Exec>
void check_apart_from_bound(const char* call, const Argument& output,
                            const Term<Scalar, Exec>& term,
                            const AnyPointArgument<Scalar>* except = nullptr);

/// Refuses point data that `writer` writes and that `other` has too, which may be the same term.
/// Two terms may write different rows of one View, as materials do. Finding those fences.
template <class Scalar, class Exec>
void check_written_data(const char* call, const Term<Scalar, Exec>& writer,
                        const Term<Scalar, Exec>& other);

}  // namespace sumfact::detail
