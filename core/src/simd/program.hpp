// A verb as a list of moves and products. A worker runs the list on a few packs at a time, which
// stay in cache from the gather to the scatter.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "simd/contraction.hpp"
#include "simd/transfer.hpp"

namespace sumfact::detail::simd {

struct Gather : Move {};
struct Scatter : Move {};

template <class Scalar>
struct Program {
  std::vector<std::variant<Gather, Product<Scalar>, Scatter>> steps;
  DenseSides sides;
  int tile_packs = 0;  ///< The packs that one pack of items needs in tiles.
  int together = 1;    ///< A chunk has a multiple of this many packs of items.

  /// How often its products advance the cursor of a Lookahead, on this many packs of items.
  Index advances(int packs) const {
    Index count = 0;
    for (const auto& step : steps) {
      const auto* const product = std::get_if<Product<Scalar>>(&step);
      count += product == nullptr ? 0 : product->advances(packs);
    }
    return count;
  }
};

template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const std::string& name, const Program<Scalar>& program);

}  // namespace sumfact::detail::simd
