// A Vec as the frozen and linearized inputs of an operator read it.
#pragma once

#include <sumfact/petsc/space.hpp>

namespace sumfact::detail {
class PlexState;
}  // namespace sumfact::detail

namespace sumfact::petsc {

/// A copy of a Vec that has each rank's ghosts too. It starts at zero. Its copies share the values.
class State {
 public:
  /// (unknown, comp), for the restriction of a space.
  using View = Kokkos::View<const double**, Kokkos::LayoutRight, Exec::memory_space>;

  /// For the Vecs of a space.
  explicit State(const AnySpace& space);

  ///@{
  /// Moving copies, so that no state is ever left empty.
  State(const State&) = default;
  State& operator=(const State&) = default;
  ~State() = default;
  ///@}

  /// Copies a Vec. All operators that are bound to this state then see it, and a Matrix of one
  /// needs its `update`.
  void set(Vec x) const;

  /// What `frozen` and `linearized` take beside a field of `space`. If that is another space on the
  /// same mesh, such as a level of a multigrid, the View has the interpolant there, and `set` keeps
  /// it current.
  View on(const AnySpace& space) const;

 private:
  std::shared_ptr<detail::PlexState> impl_;
};

}  // namespace sumfact::petsc
