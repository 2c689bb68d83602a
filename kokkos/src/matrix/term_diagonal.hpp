// The diagonal of one term of an operator.
#pragma once

#include <sumfact/detail/matrix/products.hpp>

#include "basis/derived.hpp"
#include "matrix/element_matrices.hpp"

namespace sumfact::detail {

/// Where entries of the diagonal blocks go.
template <class Scalar>
struct DiagonalTarget {
  /// Each row takes the entry in the column of this component, or with `own`, its diagonal entry.
  static constexpr int own = -1;

  int column;
  std::vector<Vector<Scalar>> y;  ///< For each output.

  int column_of(int row) const { return column == own ? row : column; }
};

/// It is made at an operator's first diagonal, and kept for the next.
template <class Scalar, class Exec>
class TermDiagonal {
 public:
  /// Allocates, fences `exec`, and may compile kernels. The term must outlive this.
  TermDiagonal(const Exec& exec, const Term<Scalar, Exec>& term);

  /// Throws std::invalid_argument in the name of `call` if the physics is not linear, but only
  /// after it has written to the targets.
  void find(const Exec& exec, const char* call, const std::vector<DiagonalTarget<Scalar>>& targets,
            Update update) const;

 private:
  using Part = TermPart<Scalar, Exec>;
  using Field = Subfield<Scalar, Exec>;
  using Target = DiagonalTarget<Scalar>;

  struct Product {
    ProductPlan plan;
    BasisPointer<Scalar, Exec> basis;
  };

  /// An input that has unknowns in common with an output, in some element.
  struct Coupling {
    const Field* input;
    const Field* output;

    bool has_equal_indices;

    /// If they have one basis and equal indices, these give the diagonal of a plain element.
    /// Otherwise this is empty, and the diagonal is picked from the columns of the element's
    /// matrix.
    std::vector<Product> products;
  };

  /// In a *plain* element, an input and an output share an unknown only at one and the same node.
  /// Any other element needs all columns of its matrix, which costs a verb for each node.
  enum class Elements { plain, other };

  /// Does the work of `find` for some elements. `accesses` are by target, and then by output.
  void find_in(const Exec& exec, const char* call, Elements which,
               const std::vector<Target>& targets,
               const std::vector<FieldAccess<Scalar>>& accesses) const;

  /// Keeps the entries that the products of a coupling take, and returns the first of their planes.
  int keep_products(const Coupling& coupling, const Target& target,
                    EntryPlanes<Scalar, Exec>& entries) const;

  // These two add to the spare nodes of the output.
  void add_products(const Exec& exec, const ElementMatrices<Scalar, Exec>& matrices,
                    const Part& part, const Coupling& coupling, const Target& target,
                    int first_plane) const;
  void add_columns(const Exec& exec, const ElementMatrices<Scalar, Exec>& matrices,
                   const Part& part, const Coupling& coupling, const Target& target) const;

  const Term<Scalar, Exec>& term_;
  std::vector<Coupling> couplings_;
  std::vector<ElementRange> ranges_[2];  // Of each kind of Elements.
};

}  // namespace sumfact::detail
