// What runs one term of an operator.
#pragma once

#include <memory>

#include "operator/term.hpp"

namespace sumfact::detail {

/// The arguments have been checked by the time they come here, and the outputs are ready for it.
template <class Scalar, class Exec>
class TermEngine {
 public:
  TermEngine() = default;
  TermEngine(const TermEngine&) = delete;
  TermEngine& operator=(const TermEngine&) = delete;
  virtual ~TermEngine() = default;

  /// The term has one element or more.
  virtual void run(const Exec& exec, const Accesses<Scalar>& vectors) const = 0;
};

template <class Scalar, class Exec>
using TermEnginePointer = std::unique_ptr<const TermEngine<Scalar, Exec>>;

// The term must outlive its engine.

/// The term must have a fused kernel of this kind.
template <class Scalar, class Exec>
TermEnginePointer<Scalar, Exec> make_fused_engine(const Term<Scalar, Exec>& term, EngineKind kind);

/// Allocates and fences `exec`, and on the HIP path compiles any verbs at points.
template <class Scalar, class Exec>
TermEnginePointer<Scalar, Exec> make_unfused_engine(const Exec& exec,
                                                    const Term<Scalar, Exec>& term);

}  // namespace sumfact::detail
