#pragma once

#include <sumfact/detail/kernels/tiling.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// Everything that one kernel is compiled for, but its scalar type.
struct Spec {
  Shape shape;
  Op op = Op::interp;
  Order order = Order::entries;
  Mapping mapping = Mapping::lines;
  int items = 1;    ///< In a block.
  int threads = 1;  ///< In a block: a whole number of waves.
  int banks = 1;    ///< See Tiling.

  /// The compiler leaves registers for this many blocks on an SM, or waves on a SIMD. On NVIDIA, 0
  /// leaves that to its judgement.
  int min_occupancy = 1;

  // Lines and MFMA.
  bool inline_tables = false;  ///< See PackedTables.
  bool stage_nodes = false;   ///< Nodes pass through LDS, so that memory sees whole rows of a wave.
  bool stage_points = false;  ///< Likewise.
  bool together = false;      ///< Unstaged points move in one burst, not a direction at a time.
  bool streaming = false;     ///< Stores are non-temporal.

  // Slab and flat.
  bool by_collocation = false;  ///< grad interpolates, then applies the collocated derivative.

  SUMFACT_INLINE constexpr Tiling tiling() const {
    return {shape, order, items, banks, shape.directions(op)};
  }

  /// The axes that slab or flat spreads over threads.
  SUMFACT_INLINE constexpr int across() const { return mapping == Mapping::slab ? 2 : max_dim; }

  SUMFACT_INLINE constexpr bool moves_lines() const {
    return mapping == Mapping::lines || mapping == Mapping::mfma;
  }

  /// The threads that an item keeps busy.
  SUMFACT_INLINE constexpr int width() const {
    return moves_lines() ? shape.most_lines() * (mapping == Mapping::mfma ? 4 : 1)
                         : shape.largest_size(across());
  }

  /// The scalars of LDS that a block needs. All partials take turns in the one tile.
  SUMFACT_INLINE constexpr int lds_size() const {
    if (!moves_lines()) {
      return items * width();
    }
    int size = 1;
    for (int partial = stage_nodes ? 0 : 1; partial < shape.dim + (stage_points ? 1 : 0);
         ++partial) {
      size = larger(size, tiling().tile(partial).size);
    }
    return size;
  }
};

}  // namespace sumfact::hip::detail
