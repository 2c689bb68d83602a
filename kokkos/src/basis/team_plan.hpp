// Plans the portable team kernel of a tensor basis: how many items and threads a team has, and
// where each partial result lies in its scratch memory. The plan of a listed shape is worked out at
// compile time, and that of any other when the basis is made.
//
// The partial results between the nodes and the points always have a tile. The nodes and the points
// have one only if they are *staged*: copied between the user's array and scratch memory in a pass
// of their own, in which neighbouring threads access neighbouring entries.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/team_sweep.hpp>
#include <sumfact/detail/kernels/tiling.hpp>
#include <sumfact/detail/team_style.hpp>

namespace sumfact::detail {

/// The input or the output of a contraction: where the lines of one partial result lie, along the
/// axis that is contracted.
struct Side {
  bool in_scratch;   ///< Whether it is in a tile. Otherwise it is in the user's array.
  int offset;        ///< Where its tile starts in scratch memory, in scalars.
  int length;        ///< The entries in one direction of one item.
  TileSet tiles;     ///< Its tile as a set, which is empty if it is not in scratch memory.
  TileLines tile;    ///< Its lines, if they are in a tile.
  ArrayLines field;  ///< Its lines, if they are in the user's array.
};

/// All that a contraction along one axis needs.
struct Pass {
  ArrayLines numbering;  ///< Counts the lines, and says which item each belongs to.
  Side low;              ///< The partial result that has nodes on this axis.
  Side high;             ///< The partial result that has points on this axis.
  TableSlot tables[2];   ///< Where B and G lie in the packed tables, indexed by Factor.
};

/// How the nodes or the points are copied between the user's array and their tile.
struct Stage {
  Side side;
  Tile tile;
  int directions;  ///< The values that an item has at each node or point.
  int sharers;     ///< The parts that the copy is divided into. A thread does one at a time.
  int depth;       ///< The most entries in a part, which a thread holds in registers together.
};

/// The choices that `plan_team` makes for one verb, and the layout of scratch memory that follows
/// from them.
struct TeamPlan {
  Shape shape;
  Op op;
  Order order;
  int banks = 1;  ///< The scalars that scratch memory serves in one cycle. Tiles are padded for it.
  int items = 1;  ///< The items of one team's chunk.
  int threads = 1;  ///< The threads of a team.
  bool stage_nodes = false;
  bool stage_points = false;
  int scratch_level = 0;  ///< Kokkos's scratch level: 0 is shared memory on a GPU, and 1 global.

  /// The scalars of scratch memory that a team needs for all its tiles.
  SUMFACT_INLINE constexpr int scratch_size() const { return offset(max_dim + 1); }

  SUMFACT_INLINE constexpr Pass pass(int axis) const {
    const Flow flow = flow_of(op);
    return {{order, items, shape.lines(axis), 0, 0},
            side(axis, axis),
            side(axis + 1, axis),
            {table_slot(shape, flow, axis, Factor::interp),
             table_slot(shape, flow, axis, Factor::grad)}};
  }

  /// How to stage the nodes (partial result 0) or the points (partial result dim), if a thread
  /// moves at most `most_depth` entries at a time.
  SUMFACT_INLINE constexpr Stage stage(int partial, int most_depth) const {
    const int directions = partial == 0 ? 1 : shape.directions(op);
    const int size = items * directions * shape.size(partial);
    const int depth = smaller(most_depth, divide_up(size, threads));
    return {side(partial, larger(partial - 1, 0)), tiling().tile(partial), directions,
            round_up(divide_up(size, depth), threads), depth};
  }

 private:
  SUMFACT_INLINE constexpr Tiling tiling() const {
    return {shape, order, items, banks, shape.directions(op)};
  }

  SUMFACT_INLINE constexpr bool in_scratch(int partial) const {
    return partial == 0 ? stage_nodes : partial < shape.dim || stage_points;
  }

  /// The tile that holds a partial result. Interpolation needs each for the next step only, so two
  /// tiles can alternate. A gradient returns to earlier partial results, so each has its own.
  SUMFACT_INLINE constexpr int tile_of(int partial) const {
    return differentiates(op) ? partial : partial % 2;
  }

  /// Where a tile starts. Each tile before it is as large as the largest partial result it holds.
  SUMFACT_INLINE constexpr int offset(int tile) const {
    int total = 0;
    for (int below = 0; below < tile; ++below) {
      int size = 0;
      for (int partial = 0; partial <= shape.dim; ++partial) {
        if (in_scratch(partial) && tile_of(partial) == below) {
          size = larger(size, tiling().tile(partial).size);
        }
      }
      total += size;
    }
    return total;
  }

  SUMFACT_INLINE constexpr Side side(int partial, int axis) const {
    return {in_scratch(partial),
            offset(tile_of(partial)),
            shape.size(partial),
            in_scratch(partial) ? 1U << tile_of(partial) : 0U,
            tiling().tile_lines(partial, axis),
            partial == 0 ? tiling().node_lines() : tiling().point_lines()};
  }
};

/// Plans one verb of a shape for the execution space that `style` describes.
constexpr TeamPlan plan_team(TeamStyle style, const Shape& shape, int scalar_bytes, Op op,
                             Order order) {
  const int lines = shape.most_lines();
  // On a GPU a team aims for this many waves, as a block of the HIP path does.
  constexpr int team_waves = 4;
  const int usual_threads = team_waves * style.wave;
  TeamPlan plan{shape, op, order};
  if (!style.gpu()) {
    // A chunk of about this many entries is enough work to pay for starting a team.
    constexpr int host_chunk_entries = 512;
    constexpr int max_host_items = 16;
    plan.items = larger(1, smaller(max_host_items, host_chunk_entries / shape.largest_size()));
  } else if (order == Order::entries) {
    // Memory is accessed in sectors of 32 bytes, which hold this many doubles.
    constexpr int sector_entries = 4;
    // With a multiple of `sector_entries` items, a chunk of doubles is a whole number of sectors.
    // Teams with fewer items than this are not rounded down, since they would lose too many.
    constexpr int min_rounded_items = 16;
    plan.items = larger(1, usual_threads / lines);
    plan.items -= plan.items < min_rounded_items ? 0 : plan.items % sector_entries;
    // An array is staged where threads that each access their own line would use sectors poorly. A
    // line of nodes that is no longer than a sector may as well be loaded directly.
    plan.stage_nodes =
        flow_of(op) == Flow::transposed || shape.dim == 1 || shape.nodes[0] > sector_entries;
    plan.stage_points = shape.dim == 1 || (op == Op::grad && has_short_rows(shape));
  } else {
    // Neighbouring threads take neighbouring items, so in LayoutLeft a contiguous run of memory is
    // as long as the team has items. It takes many, and twice as many if each has few lines.
    constexpr int usual_items = 32;
    constexpr int few_lines = 8;
    constexpr int items_of_few_lines = 64;
    plan.items = lines == 1 ? usual_threads : lines <= few_lines ? items_of_few_lines : usual_items;
  }
  plan.banks = style.gpu() ? style.bank_bytes / scalar_bytes : 1;

  // If the tiles do not fit in level-0 scratch, the plan first gives up items and then staging.
  // Only as a last resort does it move to level 1, which is slower.
  const auto too_large = [&] { return plan.scratch_size() * scalar_bytes > style.scratch_bytes; };
  while (plan.items > 1 && too_large()) {
    plan.items /= 2;
  }
  if (too_large()) {
    plan.stage_nodes = plan.stage_points = false;
  }
  plan.scratch_level = too_large() ? 1 : 0;

  // A thread takes one line of a contraction, or several if the team would otherwise be too large.
  const int rounds = divide_up(plan.items * lines, TeamStyle::most_threads);
  plan.threads = style.gpu() ? round_up(divide_up(plan.items * lines, rounds), style.wave) : 1;
  return plan;
}

}  // namespace sumfact::detail
