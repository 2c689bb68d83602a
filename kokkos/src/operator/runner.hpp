// A term with one of its engines, and what must come before and after that engine's work.
#pragma once

#include <span>

#include "operator/engine.hpp"
#include "operator/outputs.hpp"

namespace sumfact::detail {

/// The vectors of one apply, which have been checked: one for each input, frozen or not, and one
/// for each output.
template <class Scalar>
struct TermVectors {
  std::span<const Vector<const Scalar>> x;
  std::span<const Vector<Scalar>> y;
};

template <class Scalar, class Exec>
class TermRunner {
 public:
  /// Allocates and fences `exec` if the engine is unfused, or if an output is summed in order.
  TermRunner(const Exec& exec, std::shared_ptr<const Term<Scalar, Exec>> term, EngineKind kind);

  void apply(const Exec& exec, const TermVectors<Scalar>& vectors, Update update) const;

  const std::shared_ptr<const Term<Scalar, Exec>>& term() const { return term_; }
  EngineKind kind() const { return kind_; }

  /// Names the engine in a Finding.
  std::string source() const;

 private:
  std::shared_ptr<const Term<Scalar, Exec>> term_;
  EngineKind kind_;
  TermEnginePointer<Scalar, Exec> engine_;
  TermOutputs<Scalar, Exec> outputs_;
};

}  // namespace sumfact::detail
