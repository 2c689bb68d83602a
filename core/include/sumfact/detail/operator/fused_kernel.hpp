// The one kernel of a fused operator on a GPU, on either path. It joins an evaluator to the
// physics, its domain and its unknowns, and gives each team its elements.
#pragma once

#include <sumfact/detail/evaluators/evaluator.hpp>

namespace sumfact::detail {

/// `Access` has a field of node_access.hpp for each input and each output.
template <class EvaluatorType, class Access>
struct FusedKernel : EvaluatorType {
  using Evaluator = EvaluatorType;
  using Physics = typename Evaluator::Physics;
  using Scalar = typename Physics::Scalar;
  using Domain = typename Physics::Domain;

  FusedKernel(const OperatorForm<Scalar>& form, const Physics& given, const Access& unknowns)
      : Evaluator(form),
        physics(given),
        domain(form.maps()),
        access(unknowns),
        data(form.data),
        elements(form.elements) {}

  template <TeamLike Team>
  SUMFACT_INLINE void operator()(const Team& team, int number, Scalar* scratch) const {
    const int first = number * this->items();
    const int count = smaller(this->items(), elements - first);
    if constexpr (can_fetch_ranges && !Domain::at_arbitrary_points) {
      prefetch(team.team_rank(), first, count);
    }
    typename Evaluator::template Sweep<FusedKernel, Team>(*this, team, scratch, first, count).run();
  }

  /// Starts to fetch what the physics will read of a team's elements. It arrives while the team
  /// gathers and interpolates.
  SUMFACT_INLINE void prefetch(int rank, int first, int count) const {
    if constexpr (!Domain::on_faces) {
      const int* const list = domain.list();
      if (list == nullptr ? rank == 0 : rank < count) {
        fetch_elements(data, list == nullptr ? first : list[first + rank],
                       list == nullptr ? count : 1);
      }
    }
    if constexpr (Evaluator::prefetches_maps &&
                  (Physics::derivatives.has_gradient() || Physics::vectors)) {
      if (rank < count) {
        domain.fetch(first + rank);
      }
    }
  }

  Physics physics;
  Domain domain;
  Access access;
  ElementData data;
  int elements;
};

}  // namespace sumfact::detail
