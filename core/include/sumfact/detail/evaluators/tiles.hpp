// The evaluator for tensor bases of any sizes, on cells and on faces.
#pragma once

#include <algorithm>

#include <sumfact/detail/evaluators/evaluator.hpp>
#include <sumfact/detail/kernels/operator/tile_sweep.hpp>

namespace sumfact::detail {

template <class Gpu, class Physics>
struct TileEvaluator : EvaluatorBase<Gpu, Physics> {
  using Scalar = typename Physics::Scalar;
  using Form = OperatorForm<Scalar>;

  template <class Kernel, class Team>
  using Sweep = TileSweep<Kernel, Team>;

  static constexpr int subfields = Physics::In::subfields + Physics::Out::subfields;
  static constexpr int most_steps =
      smaller(most_tile_steps, Schedule::most_steps(Physics::dim) * subfields);

  static constexpr OperatorKernel kind = OperatorKernel::tiles;
  static constexpr bool can_be_compiled = true;
  static constexpr int threads = TilePlan<Scalar>::waves * Gpu::architecture.wave;
  static constexpr int fixed_scratch_size = 0;

  /// Each step waits for the last, so many teams must be resident. These leave a thread 72
  /// registers, the fewest in which a Laplacian does not spill. More planes crowd out teams anyway.
  static constexpr int min_teams = !Gpu::architecture.is_nvidia() ? 1
                                   : Physics::planes <= 4         ? 7
                                                                  : 5;

  static const char* obstacle(const Form& form) { return form.tiles().obstacle; }

  explicit TileEvaluator(const Form& form) : layout(form.tiles().layout) {
    std::copy_n(form.tiles().steps.begin(), most_steps, steps);
    std::copy_n(form.tiles().nodal.begin(), subfields, nodal);
  }

  SUMFACT_INLINE int items() const { return layout.items; }
  SUMFACT_INLINE int scratch_size() const { return layout.scratch_size; }

  TileLayout layout;
  TileStep<Scalar> steps[most_steps];
  NodalTiles nodal[subfields];
};

}  // namespace sumfact::detail
