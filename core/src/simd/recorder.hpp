// The SIMD mapping. It does not run a sweep but writes it down, as a Program that says which tile
// each product reads and writes. That happens once, when a basis is made, so it can take its time
// to reuse tiles and keep an element in the first level of cache.
#pragma once

#include <array>

#include <sumfact/detail/kernels/derivatives.hpp>

#include "simd/program.hpp"

namespace sumfact::detail::simd {

/// What a sweep is for, which decides what becomes of the values and gradients at the points.
enum class Purpose {
  verb,   ///< Each passes between its tile and the caller's array, which frees the tile at once.
  fused,  ///< All stay in their tiles, for the physics of an operator.
};

template <class Scalar>
struct Recording {
  Program<Scalar> program;

  // For Purpose::fused, whose program has products alone, these say where its two ends are. The
  // tiles at the points all end at a multiple of the shape's largest size. So the inputs and the
  // outputs of a physics either coincide entry by entry, or do not overlap.
  int node_tile = 0;
  std::array<int, Derivatives::most_parts> point_tiles{};

  /// Whether the derivatives share one tile, in which each pack of items has all of its own in
  /// turn.
  bool joins_directions = false;
};

/// The sweep between the nodes of one component and these derivatives at the points.
template <class Scalar>
Recording<Scalar> record_sweep(const TensorTables<Scalar>& tables, Flow flow, Derivatives wanted,
                               Purpose purpose);

/// The same for an operator on a dense basis, whose sweep is a product for each table.
template <class Scalar>
Recording<Scalar> record_sweep(const DenseTables<Scalar>& tables, Flow flow, Derivatives wanted);

}  // namespace sumfact::detail::simd
