// Splits the elements of a term in two, by whether they touch some unknowns. Dependents and the
// ghosts of a parallel run are both served so: see restriction/side_map.hpp.
#pragma once

#include <functional>

#include "operator/term.hpp"
#include "restriction/side_map.hpp"

namespace sumfact::detail {

/// What a Term is made from, beside its Definition.
template <class Scalar, class Exec>
struct TermPiece {
  using Field = TermField<Scalar, Exec>;
  using Restriction = RestrictionImpl<Exec>;
  using Pointer = std::shared_ptr<const Restriction>;

  /// For each unknown of a field, whether its elements are to be split off. It may be empty.
  using Flags = std::function<std::vector<signed char>(Flow, const Field&)>;

  using Choice = std::function<bool(Flow, const Field&)>;

  /// Makes a subfield's new restriction, or returns null to keep the old one. The last argument
  /// says whether it is the only subfield of an output.
  using Change = std::function<Pointer(Flow, const Field&, const Restriction&, bool)>;

  TermFields<Scalar, Exec> fields;
  TermGeometry<Scalar, Exec> geometry;

  /// The elements that have no flagged unknown in any field, and then the others. Allocates and
  /// fences `exec`.
  std::array<TermPiece, 2> split(const Exec& exec, const Flags& flags) const;

  /// The same fields on no elements.
  TermPiece emptied(const Exec& exec) const;

  /// An output usually has the restriction of an input. The two then share the new one as well.
  void change_restrictions(const Change& change);

  /// Makes each field take vectors of the size that its subfields now have.
  void adopt_sizes();

  /// Those of the subfields of the chosen fields, each once.
  std::vector<const Restriction*> restrictions_of(const Choice& is_wanted) const;

 private:
  TermPiece keep(const Exec& exec,
                 const Kokkos::View<int*, typename Exec::memory_space>& elements) const;
};

}  // namespace sumfact::detail
