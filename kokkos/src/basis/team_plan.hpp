// How a team lays out its chunk: sizes, scratch and staging. A listed shape has its plan at compile
// time, any other at run time.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/team_sweep.hpp>
#include <sumfact/detail/kernels/tiling.hpp>
#include <sumfact/detail/team_style.hpp>

namespace sumfact::detail {

/// Where the lines of one partial lie, seen along one axis.
struct Side {
  bool in_scratch;
  int offset;     ///< Of its tile.
  int length;     ///< Of one direction of one item.
  TileSet tiles;  ///< Its tile, or none if it is not in scratch memory.
  TileLines tile;
  ArrayLines field;
};

/// All that a contraction along one axis needs.
struct Pass {
  ArrayLines numbering;
  Side low;
  Side high;
  TableSlot tables[2];  ///< By Factor.
};

/// A staged end of the sweep, which `sharers` threads copy between memory and its tile.
struct Stage {
  Side side;
  Tile tile;
  int directions;
  int sharers;
  int depth;
};

struct TeamPlan {
  Shape shape;
  Op op;
  Order order;
  int banks = 1;
  int items = 1;
  int threads = 1;
  bool stage_nodes = false;
  bool stage_points = false;
  int scratch_level = 0;

  /// In scalars.
  SUMFACT_INLINE constexpr int scratch_size() const { return offset(max_dim + 1); }

  SUMFACT_INLINE constexpr Pass pass(int axis) const {
    const Flow flow = flow_of(op);
    return {{order, items, shape.lines(axis), 0, 0},
            side(axis, axis),
            side(axis + 1, axis),
            {table_slot(shape, flow, axis, Factor::interp),
             table_slot(shape, flow, axis, Factor::grad)}};
  }

  /// Of level 0 or partial dim. A thread moves at most `most_depth` entries at a time.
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

  /// Interpolation leaves a partial for good, so two tiles can take turns. The gradient comes back.
  SUMFACT_INLINE constexpr int tile_of(int partial) const {
    return differentiates(op) ? partial : partial % 2;
  }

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

constexpr TeamPlan plan_team(TeamStyle style, const Shape& shape, int scalar_bytes, Op op,
                             Order order) {
  const int lines = shape.most_lines();
  const int four_waves = 4 * style.wave;
  TeamPlan plan{shape, op, order};
  if (!style.gpu()) {
    // Enough work to pay for starting a team.
    plan.items = larger(1, smaller(16, 512 / shape.largest_size()));
  } else if (order == Order::entries) {
    plan.items = larger(1, four_waves / lines);
    plan.items -= plan.items < 16 ? 0 : plan.items % 4;
    // Stage whatever a thread would otherwise touch in runs shorter than a sector of memory.
    plan.stage_nodes = flow_of(op) == Flow::transposed || shape.dim == 1 || shape.nodes[0] > 4;
    plan.stage_points = shape.dim == 1 || (op == Op::grad && has_short_rows(shape));
  } else {
    // Memory sees runs as long as a team has items.
    plan.items = lines == 1 ? four_waves : lines <= 8 ? 64 : 32;
  }
  plan.banks = style.gpu() ? usual_bank_bytes / scalar_bytes : 1;

  const auto too_large = [&] { return plan.scratch_size() * scalar_bytes > style.scratch_bytes; };
  while (plan.items > 1 && too_large()) {
    plan.items /= 2;
  }
  if (too_large()) {
    plan.stage_nodes = plan.stage_points = false;
  }
  plan.scratch_level = too_large() ? 1 : 0;

  const int rounds = divide_up(plan.items * lines, TeamStyle::most_threads);
  plan.threads = style.gpu() ? round_up(divide_up(plan.items * lines, rounds), style.wave) : 1;
  return plan;
}

}  // namespace sumfact::detail
