// Compares the engines of one term of an operator with the reference, for `cross_check` and for
// SUMFACT_VERIFY.
#pragma once

#include <atomic>

#include <sumfact/detail/check/operator_reference.hpp>

#include "operator/kept_views.hpp"
#include "operator/runner.hpp"

namespace sumfact::detail {

/// Several threads may use it at once. All its members allocate and fence `exec`.
template <class Scalar, class Exec>
class TermChecker {
 public:
  /// Copies the restrictions to the host.
  TermChecker(const Exec& exec, std::shared_ptr<const Term<Scalar, Exec>> term);

  /// Does what the runner's `apply` does, and throws Mismatch if its result is wrong.
  void verify(const Exec& exec, const TermRunner<Scalar, Exec>& runner,
              const TermVectors<Scalar>& vectors, Update update) const;

  /// Runs every engine on random vectors. `name` starts the text of each finding's call.
  void cross_check(const Exec& exec, const std::string& name, Report& report) const;

 private:
  /// The present coordinates of the geometry, if there is one.
  std::vector<ReferenceSide> fetch_mesh(const Exec& exec) const;

  /// How the reference is to run, and what it has seen of the physics.
  struct Run {
    const KeptViews<Exec>& views;  ///< They are put back after each call of the physics.
    Index most_points;             ///< It takes a sample of the elements with about this many.
    Index seed;
    bool calls_twice = false;
    bool has_changed = false;  ///< A second call has given another result.
  };

  /// The outputs for these inputs.
  std::vector<ExpectedVector> expect(const Exec& exec, const std::vector<HostVector>& x,
                                     Run& how) const;

  /// Calls the physics for the reference. The arguments are as in OperatorReference::CallPhysics.
  void call_physics(const Exec& exec, Run& how, int first, int count, std::vector<Scalar>& entries,
                    const ReferenceMaps* given_maps) const;

  /// Seeded inputs on which the physics is finite, or else as often as any that were tried.
  std::vector<HostVector> choose_inputs(const Exec& exec, const KeptViews<Exec>& views) const;

  /// Does the work of `cross_check`.
  void compare_engines(const Exec& exec, const KeptViews<Exec>& views, const std::string& name,
                       Report& report) const;

  /// Applies the runner, and compares the outputs. They held `before`, unless they are overwritten.
  Finding run(const Exec& exec, const TermRunner<Scalar, Exec>& runner,
              const TermVectors<Scalar>& vectors, const std::vector<HostVector>& before,
              const std::vector<ExpectedVector>& expected) const;

  std::shared_ptr<const Term<Scalar, Exec>> term_;
  OperatorReference<Scalar> reference_;
  std::vector<Face> faces_;                       // Its elements, if they are faces.
  std::vector<int> cells_;                        // Its elements, if they are a list of cells.
  std::vector<std::vector<int>> output_indices_;  // They locate an unknown for a Finding.
  std::vector<int> positions_;  // Of the outputs in the order of the reference, among the user's.
  mutable std::atomic<Index> seed_ = 0;  // It advances, so that each apply has another sample.
};

}  // namespace sumfact::detail
