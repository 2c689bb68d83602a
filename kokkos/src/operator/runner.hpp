// A term with one of its engines, and what must come before and after that engine's work.
#pragma once

#include <optional>
#include <span>

#include "operator/outputs.hpp"
#include "operator/totals.hpp"
#include "operator/work_space.hpp"
#include "per_instance.hpp"

namespace sumfact::detail {

/// The vectors of one apply, which have been checked: one for each input field, frozen or not, one
/// for each output field, and an array for each direct output.
template <class Scalar>
struct TermVectors {
  std::span<const Vector<const Scalar>> x;
  std::span<const Vector<Scalar>> y;
  std::span<const PointField<Scalar>> direct;
};

/// The term must have a fused kernel of this kind, and one element or more.
template <class Scalar, class Exec>
void run_fused(const Exec& exec, const Term<Scalar, Exec>& term, EngineKind kind,
               const Accesses<Scalar>& vectors);

template <class Scalar, class Exec>
class TermRunner {
 public:
  /// Allocates and fences `exec` if the engine is unfused, or if an output is a total or is summed
  /// in order.
  TermRunner(const Exec& exec, std::shared_ptr<const Term<Scalar, Exec>> term, EngineKind kind);

  void apply(const Exec& exec, const TermVectors<Scalar>& vectors, Update update) const;

  const std::shared_ptr<const Term<Scalar, Exec>>& term() const { return term_; }
  EngineKind kind() const { return kind_; }

  /// Names the engine in a Finding.
  std::string source() const;

 private:
  /// All that may own work space.
  struct Work {
    std::optional<WorkSpace<Scalar, Exec>> unfused;
    TermOutputs<Scalar, Exec> outputs;
    TermTotals<Scalar, Exec> totals;
  };

  Work make_work(const Exec& exec) const;
  void run(const Exec& exec, const Work& work, const TermVectors<Scalar>& vectors,
           Update update) const;

  std::shared_ptr<const Term<Scalar, Exec>> term_;
  EngineKind kind_;

  // It has one of these. A fused engine with atomic scatters and no totals owns nothing, so all can
  // share it.
  std::optional<Work> shared_;
  std::optional<PerInstance<Work, Exec>> by_instance_;
};

}  // namespace sumfact::detail
