// Applies an Operator to Vecs in place.
//
// The elements that touch no ghost read and write the Vecs themselves. The others run on side
// vectors, which PetscSF fills from all ranks while the first are at work, and then adds back.
#pragma once

#include "space.hpp"

namespace sumfact::detail {

/// Whether an input is read at its fixed entries.
enum class FixedInput { zero, read };

/// Throws Error in the name of `call` unless an operator is from the space `from`, or has no input,
/// and is to the space `to`. If that is null, it must have no field among its outputs.
void check_spaces(const char* call, const Operator<double>& op, const PlexSpace* to,
                  const PlexSpace& from);

class GlobalOperator {
 public:
  /// Throws Error in the name of `call`.
  GlobalOperator(const char* call, const petsc::AnySpace& to, const petsc::AnySpace& from,
                 const Operator<double>& op, FixedInput fixed);

  const PlexSpace& to() const { return PlexSpace::of(to_); }
  const PlexSpace& from() const { return PlexSpace::of(from_); }

  /// With `keeps_fixed`, y gets the fixed entries of x.
  void apply(Vec x, Vec y, bool keeps_fixed) const;

 private:
  struct Halves {
    Operator<double> inner;
    Operator<double> outer;
    std::vector<int> inputs;  ///< The unknown of each row of the outer one's vectors.
    std::vector<int> outputs;
  };

  static Halves split(const char* call, const PlexSpace& to, const PlexSpace& from,
                      const Operator<double>& op, FixedInput fixed);

  const char* call_;
  petsc::AnySpace to_;
  petsc::AnySpace from_;
  Halves halves_;
  Exchange fetching_;
  Exchange adding_;
  Rows<double> x_;
  Rows<double> y_;
};

/// Does the work of `AnySpace::totals`.
std::vector<double> totals_over_ranks(const PlexSpace& space, const Operator<double>& op, Vec x);

}  // namespace sumfact::detail
