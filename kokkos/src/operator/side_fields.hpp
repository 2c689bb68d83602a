// The side vectors on which the elements that touch a dependent run.
#pragma once

#include <mutex>

#include "operator/runner.hpp"
#include "operator/split.hpp"

namespace sumfact::detail {

/// Each field of such elements has one, with or without dependents of its own. Fields with equally
/// many unknowns share their slots, so that a diagonal can pair an input with its output.
template <class Scalar, class Exec>
class SideFields {
 public:
  /// A side vector for each field.
  struct Work {
    Kokkos::View<Scalar*, typename Exec::memory_space> memory;  ///< The outputs come first.
    Index output_size;
    std::vector<Vector<Scalar>> x;
    std::vector<Vector<Scalar>> y;
  };

  /// Splits off the elements that touch a dependent, and leaves the others in `piece`. Allocates
  /// and fences `exec` if any field has dependents. Arbitrary points cannot be split by element, so
  /// with `at_points` all elements go.
  static std::optional<TermPiece<Scalar, Exec>> split_off(const Exec& exec,
                                                          TermPiece<Scalar, Exec>& piece,
                                                          bool at_points);

  /// Makes `touching` a piece on side vectors. Allocates and fences `exec`.
  SideFields(const Exec& exec, TermPiece<Scalar, Exec>& touching);

  /// The map of an input for Flow::forward, and else of an output.
  const SideMap<Scalar, Exec>& map(Flow flow, std::size_t field) const {
    return *maps_[index_of(flow)][field];
  }

  Work make_work(const Exec& exec) const;

  /// Adds to the user's outputs what `term` gives on the side vectors.
  void apply(const Exec& exec, const TermVectors<Scalar>& vectors,
             const std::function<void(const TermVectors<Scalar>&, Update)>& term) const;

  /// Matrices and checks read the states that the piece is bound to. This fills those from the
  /// user's, and they stay so while the lock is held.
  [[nodiscard]] std::unique_lock<std::mutex> fill_states(const Exec& exec) const;

 private:
  void bind_states(const Exec& exec, TermFields<Scalar, Exec>& fields);

  TermFields<Scalar, Exec> given_;  // It has only the whole fields.
  std::vector<std::shared_ptr<const SideMap<Scalar, Exec>>> maps_[2];
  std::vector<Vector<Scalar>> states_;  // For each input. It is null unless that is frozen.
  std::unique_ptr<const PerInstance<Work, Exec>> work_;
  mutable std::mutex mutex_;
};

}  // namespace sumfact::detail
