// A verb on a host, as a list of gathers, products and scatters. A worker runs the whole list on a
// few packs of items at a time, so that they stay in cache from the gather to the scatter.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "simd/contraction.hpp"
#include "simd/transfer.hpp"

namespace sumfact::detail::simd {

struct Gather : Move {};   ///< A move from the user's input into a tile.
struct Scatter : Move {};  ///< A move from a tile into the user's output.

/// The steps of a verb, and what is needed to size its chunks and its scratch memory.
template <class Scalar>
struct Program {
  std::vector<std::variant<Gather, Product<Scalar>, Scatter>> steps;
  DenseSides sides;    ///< The sizes of one item's input and output.
  int tile_packs = 0;  ///< The size in packs of all tiles, for one pack of items.
  int together = 1;    ///< A chunk has a multiple of this many packs of items.

  /// How many times the products advance the prefetch cursor on `packs` packs of items.
  Index advances(int packs) const {
    Index count = 0;
    for (const auto& step : steps) {
      const auto* const product = std::get_if<Product<Scalar>>(&step);
      count += product == nullptr ? 0 : product->advances(packs);
    }
    return count;
  }
};

/// The kernel that runs a program. `name` becomes part of its description.
template <class Scalar>
Kernel<Batch<Scalar>> make_kernel(const std::string& name, const Program<Scalar>& program);

}  // namespace sumfact::detail::simd
