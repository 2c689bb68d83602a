// The compile-time description of a kernel for a tensor basis. The launch table fills it in, the
// kernel is specialized for it, and the host reads it to launch the kernel.
#pragma once

#include <sumfact/detail/kernels/tiling.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// Everything that one kernel is compiled for, except its scalar type.
struct Spec {
  /// The lanes that share a line in the MFMA mapping.
  static constexpr int mfma_lanes_per_line = 4;

  Shape shape;
  Op op = Op::interp;
  Order order = Order::entries;
  Mapping mapping = Mapping::lines;
  int items = 1;    ///< The items of one block's chunk.
  int threads = 1;  ///< The threads of a block, which are a whole number of waves.
  int wave = 1;     ///< The threads that run in lockstep.
  int banks = 1;    ///< The scalars that LDS serves in one cycle. Tiles are padded for it.

  /// The second argument of `__launch_bounds__`. The compiler limits its use of registers so that
  /// this many blocks fit on an NVIDIA SM, or this many waves on an AMD SIMD. On NVIDIA, 0 leaves
  /// the choice to the compiler.
  int min_occupancy = 1;

  // These five apply to the lines and MFMA mappings. To stage an array is to copy it through LDS,
  // so that the threads of a wave access consecutive entries of memory and not a line each.
  bool inline_tables = false;  ///< The tables are passed by value. See PackedTables.
  bool stage_nodes = false;    ///< The array at the nodes is staged.
  bool stage_points = false;   ///< The array at the points is staged.
  bool one_burst = false;      ///< Unstaged points move all directions at once, not one by one.
  bool streaming = false;      ///< Stores are non-temporal.

  /// Whether slab and flat take a gradient by collocation: they interpolate, and then apply D.
  bool by_collocation = false;

  SUMFACT_INLINE constexpr Tiling tiling() const {
    return {shape, order, items, banks, shape.directions(op)};
  }

  /// The number of leading axes that slab or flat spreads over threads.
  SUMFACT_INLINE constexpr int across() const { return mapping == Mapping::slab ? 2 : max_dim; }

  /// Whether the kernel is that of lines.hpp. Otherwise it is that of elementwise.hpp.
  SUMFACT_INLINE constexpr bool moves_lines() const {
    return mapping == Mapping::lines || mapping == Mapping::mfma;
  }

  /// The threads that one item can keep busy in its widest step.
  SUMFACT_INLINE constexpr int width() const {
    return moves_lines() ? shape.most_lines() * (mapping == Mapping::mfma ? mfma_lanes_per_line : 1)
                         : shape.largest_size(across());
  }

  /// The scalars of LDS that a block needs. Slab and flat need one for each thread of an item.
  /// Lines and MFMA reuse one tile, which must hold the largest partial result that passes through
  /// it.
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
