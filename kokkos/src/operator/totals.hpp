// What must come before and after the kernels that write the direct outputs of a term.
#pragma once

#include <span>
#include <vector>

#include "operator/term.hpp"

namespace sumfact::detail {

/// Owns the partial totals of a term's integrals and maxima.
template <class Scalar, class Exec>
class TermTotals {
 public:
  /// Allocates and fences `exec` if the term has any. The term must outlive this.
  TermTotals(const Exec& exec, const Term<Scalar, Exec>& term);

  /// Whether an instance needs one of its own.
  static bool takes_memory(const Term<Scalar, Exec>& term);

  /// Clears them, and writes to `targets` where a kernel is to leave each direct output.
  void begin(const Exec& exec, std::span<const PointField<Scalar>> outputs,
             DirectTarget<Scalar>* targets) const;

  /// Joins them into the outputs.
  void finish(const Exec& exec, std::span<const DirectTarget<Scalar>> targets, Update update) const;

 private:
  const Term<Scalar, Exec>& term_;
  int slots_;
  Kokkos::View<double*, typename Exec::memory_space> memory_;
};

}  // namespace sumfact::detail
