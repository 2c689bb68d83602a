// Works out the program of an operator for the kernel in tile_sweep.hpp.
#pragma once

#include <array>

#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/kernels/operator/tile_program.hpp>

namespace sumfact::detail {

template <class Scalar>
struct OperatorForm;

template <class Scalar>
struct TilePlan {
  /// A team has one wave for each SIMD of a compute unit.
  static constexpr int waves = 4;

  /// The scratch memory that a team can have on either path of every GPU.
  static constexpr int most_bytes = 46 * 1024;

  const char* obstacle = nullptr;  ///< Why there is no plan, or null if there is one.
  TileLayout layout{};
  std::array<TileStep<Scalar>, most_tile_steps> steps{};
  std::array<NodalTiles, 2 * most_fields> nodal{};  ///< Of the inputs, and then the outputs.
};

/// Looking for the layout with the fewest bank conflicts takes about a millisecond.
template <class Scalar>
TilePlan<Scalar> plan_tiles(const OperatorForm<Scalar>& form);

}  // namespace sumfact::detail
