// The one kernel of a fused operator on a GPU, on either path. It joins an evaluator to the
// physics, its domain and its unknowns, and gives each team its elements.
#pragma once

#include <sumfact/detail/evaluators/evaluator.hpp>

namespace sumfact::detail {

/// `Access` has a field of node_access.hpp for each input and each output, and DirectWriters if the
/// physics has direct outputs.
template <class EvaluatorType, class Access>
struct FusedKernel : EvaluatorType {
  using Evaluator = EvaluatorType;
  using Physics = typename Evaluator::Physics;
  using Scalar = typename Physics::Scalar;
  using Domain = typename Physics::Domain::template On<Evaluator::mesh>;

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
    if constexpr (can_fetch_ranges && !Domain::at_arbitrary_points && !Domain::on_faces) {
      prefetch_data(team.team_rank(), first, count);
    }
    using OwnSweep = typename Evaluator::template Sweep<FusedKernel, Team>;
    if constexpr (Physics::Arguments::direct_outputs == 0) {
      OwnSweep(*this, team, scratch, first, count).run(physics);
    } else {
      auto writing = access.direct.around(physics);
      OwnSweep(*this, team, scratch, first, count).run(writing);
      writing.finish(static_cast<unsigned>(number) * Evaluator::threads + team.team_rank());
    }
  }

  /// Starts to fetch the user's data for a team's elements. It arrives while the team gathers and
  /// interpolates.
  SUMFACT_INLINE void prefetch_data(int rank, int first, int count) const {
    if (const int* const list = domain.list(); list == nullptr && rank == 0) {
      fetch_elements(data, first, count);
    } else if (list != nullptr && rank < count) {
      fetch_elements(data, list[first + rank], 1);
    }
  }

  /// The same for their maps. A sweep calls this once its gather is under way, whose loads would
  /// otherwise queue behind the maps. That costs up to 15% on curved cells.
  SUMFACT_INLINE void prefetch_maps(int rank, int first, int count) const {
    if constexpr (can_fetch_ranges && (Physics::derivatives.has_gradient() || Physics::vectors)) {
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
