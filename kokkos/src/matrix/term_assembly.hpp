// The entries that one term adds to an operator's matrix.
//
// They come element by element, and within an element column by column. An element's rows are the
// nodes of its output subfields, as (subfield, comp, node), and its columns those of the inputs
// that are not frozen. Constrained ones are left out.
#pragma once

#include <cstdint>

#include "matrix/element_matrices.hpp"

namespace sumfact::detail {

inline constexpr char another_pattern[] =
    "expected the rows and columns that this operator assembles, got others";

/// It is made at an operator's first assembly, and kept for the next.
template <class Scalar, class Exec>
class TermAssembly {
 public:
  /// Counts the entries on the host, and fences `exec`. The term must outlive this.
  TermAssembly(const Exec& exec, const Term<Scalar, Exec>& term);

  /// It is exact for any matrix that fits a memory, and cannot overflow for the others.
  double entries() const { return entries_; }

  /// Throws std::invalid_argument in the name of `call` if the physics is not linear, or if the
  /// pattern is not this term's. It allocates and fences `exec`.
  void check(const Exec& exec, const char* call, const std::int64_t* rows,
             const std::int64_t* columns) const;

  /// Writes the values, and the pattern unless `rows` is null. It allocates and fences `exec`. If
  /// it tests the physics, it throws as `check` does, but only after it has written.
  void write(const Exec& exec, const char* call, Linearity linearity, Scalar* values,
             std::int64_t* rows, std::int64_t* columns) const;

 private:
  /// A subfield as rows or as columns.
  struct Block {
    const Subfield<Scalar, Exec>* field;
    Index first_local;   ///< Among the rows and then the columns of an element.
    Index first_global;  ///< Of its field, in the matrix.
  };

  /// Probes each chunk and finds its Numbering, and then calls `visit(part, ordinals)`.
  template <class Visit>
  void each_part(const Exec& exec, const ElementMatrices<Scalar, Exec>& matrices,
                 const Visit& visit) const;

  const Term<Scalar, Exec>& term_;
  std::vector<Block> rows_;
  std::vector<Block> columns_;
  Index locals_ = 0;           // The rows and the columns of an element, constrained or not.
  std::vector<Index> starts_;  // The first entry of each element, if the matrix can exist.
  double entries_ = 0;
};

}  // namespace sumfact::detail
