// The diagonal of S^T A S, where A is the term of the elements that touch a dependent, and S fills
// its side vector.
//
// For a slot that is a copy, that is A's own diagonal. An unknown that others depend on has a whole
// column of S, and so needs entries of A off the diagonal. Those are found by applying A to that
// column. Unknowns that meet in no element have one *colour*, and share an apply.
#pragma once

#include "matrix/term_diagonal.hpp"
#include "operator/impl.hpp"

namespace sumfact::detail {

/// It is made at an operator's first diagonal, and kept for the next.
template <class Scalar, class Exec>
class DependentDiagonal {
 public:
  /// Allocates and fences `exec`. The arguments must outlive this.
  DependentDiagonal(const Exec& exec, const Term<Scalar, Exec>& term,
                    const SideFields<Scalar, Exec>& side);

  /// Adds to the targets. `runner` is one of the term's. It throws as TermDiagonal::find does.
  void add(const Exec& exec, const char* call, const TermRunner<Scalar, Exec>& runner,
           const std::vector<DiagonalTarget<Scalar>>& targets) const;

 private:
  using Work = typename SideFields<Scalar, Exec>::Work;

  /// Of the linked unknowns of an output, and of the input that has its place in x.
  struct Colouring {
    std::size_t input;
    std::size_t output;

    // By colour, the pieces of the columns of S.
    std::vector<Kokkos::View<DeviceRow*, typename Exec::memory_space>> of_input;
    std::vector<Kokkos::View<DeviceRow*, typename Exec::memory_space>> of_output;
  };

  Colouring colour(const Exec& exec, std::size_t input, std::size_t output) const;

  /// Applies the term to the columns of one colour and one component. The inputs of `work` are zero
  /// before and after.
  void probe(const Exec& exec, const TermRunner<Scalar, Exec>& runner, const Work& work,
             std::span<const PointField<Scalar>> direct, const Colouring& pair, int own_colour,
             int component) const;

  const Term<Scalar, Exec>& term_;
  const SideFields<Scalar, Exec>& side_;
  TermDiagonal<Scalar, Exec> of_slots_;
  std::vector<Colouring> colourings_;
};

}  // namespace sumfact::detail
