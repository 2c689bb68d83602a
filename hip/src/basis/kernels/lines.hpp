// The kernel of the lines and MFMA mappings.
//
// To contract an axis, a thread holds whole lines along that axis in its registers (with MFMA, four
// threads share a line). The next contraction needs lines along another axis, so the block realigns
// the partial result in between: it writes the lines to a tile in LDS, and reads them back along
// the other axis. Partial results stay in registers across barriers and only pass through the tile,
// so one tile is enough for any verb.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/staging.hpp>

#include "basis/kernels/lanes.hpp"

namespace sumfact::hip::detail {

template <class Kernel>
using LineTables =
    PackedTables<typename Kernel::Scalar, packed_size(Kernel::shape, flow_of(Kernel::spec.op)),
                 Kernel::spec.inline_tables>;

/// One thread's part in the kernel, and the mapping that `sweep` drives. `Kernel` gives the type
/// `Scalar` and the constants `shape` and `spec`.
template <class Kernel, class HeldTables = const LineTables<Kernel>&>
class Lines {
  // It runs several of these in turn, and hands the points from one to another.
  template <class>
  friend class VectorLines;

  using Scalar = typename Kernel::Scalar;
  using Lane = Lanes<Kernel::spec.mapping, Kernel::spec.wave>;

  static constexpr Spec spec = Kernel::spec;
  static constexpr Shape shape = spec.shape;
  static constexpr Tiling tiling = spec.tiling();
  static constexpr Op op = spec.op;
  static constexpr int items = spec.items;
  static constexpr int threads = spec.threads;

 public:
  static constexpr int dim = shape.dim;
  using Tables = LineTables<Kernel>;

  __device__ Lines(const Chunk<Scalar>& chunk, HeldTables tables, Scalar* tile)
      : chunk_(chunk), tables_(tables), tile_(tile), thread_(static_cast<int>(threadIdx.x)) {
    __builtin_assume(thread_ >= 0 && thread_ < threads);
  }

  /// Runs the whole verb on the block's chunk.
  __device__ __forceinline__ void run() {
    if constexpr (flow_of(op) == Flow::forward) {
      load<0>(0, 1);
      sweep<op>(*this);
      if constexpr (burst) {
        store<dim>(0, directions);
      }
    } else {
      if constexpr (burst) {
        load<dim>(0, directions);
      }
      sweep<op>(*this);
      store<0>(0, 1);
    }
  }

  /// One step of the sweep. `low` and `high` are partial results `axis` and `axis + 1`, both as
  /// lines along `axis`.
  template <class Step>
  __device__ __forceinline__ void contract(Step /*step*/) {
    constexpr int axis = Step::axis;
    constexpr int direction = Step::direction;
    ThreadLines& low = partials_[axis];
    if constexpr (Step::flow == Flow::forward && axis == last) {
      multiply<Step>(low, points_[direction]);
      if constexpr (!burst) {
        store<dim>(direction, direction + 1);
      }
    } else if constexpr (Step::flow == Flow::forward) {
      ThreadLines high;
      multiply<Step>(low, high);
      realign<axis + 1, axis, axis + 1>(high, partials_[axis + 1]);
    } else if constexpr (axis == last) {
      if constexpr (!burst) {
        load<dim>(direction, direction + 1);
      }
      multiply<Step>(points_[direction], low);
    } else {
      ThreadLines high;
      realign<axis + 1, axis + 1, axis>(partials_[axis + 1], high);
      multiply<Step>(high, low);
    }
  }

 private:
  static constexpr int last = dim - 1;
  static constexpr int directions = shape.directions(op);

  /// Whether all directions at the points are loaded before the sweep, or stored after it.
  /// Otherwise each is moved by the step that uses or produces it, which takes fewer registers.
  static constexpr bool burst = spec.one_burst || spec.stage_points;

  // A chunk may have more lines than the block can take at once, so the block works through them in
  // rounds. A slot is the register for one entry of a line.
  static constexpr int lines_per_round = threads / Lane::per_line;
  static constexpr int rounds = divide_up(items * shape.most_lines(), lines_per_round);
  static constexpr int slots = divide_up(shape.longest_line(), Lane::per_line);

  /// Whether a thread with no line in a step gives its registers a value too. No step reads them,
  /// and on short lines that would be a fifth of all instructions. But without it, AMD's compiler
  /// keeps the old values alive, which long lines have no registers for.
  static constexpr bool clears_idle_lines = Lane::per_line > 1 || shape.longest_line() > 5;

  /// This thread's lines of one partial result. The array is sized for the largest, but every index
  /// into it is a constant after unrolling, so only the entries in use take registers.
  using ThreadLines = Scalar[rounds][slots];

  /// One end of the sweep: the nodes (partial result 0) or the points (partial result dim). It is
  /// held as lines along `axis`, and an item has `count` directions of `length` entries there. A
  /// staged end passes through the tile on its way from or to the user's array.
  template <int Partial>
  struct End {
    static constexpr int axis = Partial == 0 ? 0 : last;
    static constexpr int length = shape.size(Partial);
    static constexpr int count = Partial == 0 ? 1 : directions;
    static constexpr bool staged = Partial == 0 ? spec.stage_nodes : spec.stage_points;
    using Staged = StagedEntries<Scalar, divide_up(items* count* length, threads)>;
  };

  /// Writes one entry of the output, with a non-temporal store if the spec asks for that.
  struct Store {
    __device__ __forceinline__ void operator()(Scalar& target, Scalar value) const {
      if constexpr (spec.streaming) {
        store_streaming(&target, value);
      } else {
        target = value;
      }
    }
  };

  /// Applies the table of a step to each of this thread's lines.
  template <class Step>
  __device__ __forceinline__ void multiply(const ThreadLines& in, ThreadLines& out) const {
    const auto table = fixed_table<Kernel, Step>(tables_);
    if constexpr (Step::update == Update::overwrite && clears_idle_lines) {
      clear_lines(out);
    }
    for_each_line<Step::axis>([&](int round, int /*line*/) {
      clear<(Step::update == Update::overwrite && !clears_idle_lines ? slots : 0)>(out[round]);
      Lane::accumulate(table, in[round], out[round], thread_);
    });
  }

  /// Transposes a partial result through the tile: the threads write their lines along axis `From`,
  /// and read back lines along axis `To`.
  template <int Partial, int From, int To>
  __device__ __forceinline__ void realign(const ThreadLines& from, ThreadLines& to) {
    claim_tile();
    write_tile<Partial, From>(tile_, from);
    __syncthreads();
    read_tile<Partial, To>(tile_, to);
  }

  /// Waits until every thread has read the tile's previous contents, so that it can be overwritten.
  __device__ __forceinline__ void claim_tile() {
    if (tile_used_) {
      __syncthreads();
    }
    tile_used_ = true;
  }

  /// The registers of one end of the sweep: the nodes, or one direction at the points.
  template <int Partial>
  __device__ __forceinline__ ThreadLines& lines_at(int direction) {
    return Partial == 0 ? partials_[0] : points_[direction];
  }

  /// Loads directions `begin` to `end - 1` of the input into registers. A staged end copies all of
  /// its directions to the tile, so it should be loaded in one call.
  template <int Partial>
  __device__ __forceinline__ void load(int begin, int end) {
    using Side = End<Partial>;
    if constexpr (Side::staged) {
      constexpr Tile tile = tiling.tile(Partial);
      typename Side::Staged share{thread_, threads, Side::length, Side::count, {}};
      share.load(chunk_.in, chunk_.items);
      claim_tile();
      share.write(tile_, tile, items);
      __syncthreads();
    }
    // A transposed gradient uses the last direction first.
    SUMFACT_UNROLL
    for (int d = end - 1; d >= begin; --d) {
      ThreadLines& lines = lines_at<Partial>(d);
      if constexpr (Side::staged) {
        read_tile<Partial, Side::axis>(tile_ + d * Side::length, lines);
      } else {
        clear_lines(lines);
        for_each_in_array<Partial>(chunk_.in.along(d), lines,
                                   [](Scalar& value, const Scalar& entry) { value = entry; });
      }
    }
  }

  /// Writes or adds directions `begin` to `end - 1` to the output. A staged end must be stored in
  /// one call, since all of its directions are copied out of the tile.
  template <int Partial>
  __device__ __forceinline__ void store(int begin, int end) {
    using Side = End<Partial>;
    const auto for_each_output = [&](const auto& visit) {
      SUMFACT_UNROLL
      for (int d = begin; d < end; ++d) {
        for_each_in_array<Partial>(chunk_.out.along(d), lines_at<Partial>(d), visit);
      }
    };
    if constexpr (Side::staged) {
      constexpr Tile tile = tiling.tile(Partial);
      claim_tile();
      SUMFACT_UNROLL
      for (int d = begin; d < end; ++d) {
        write_tile<Partial, Side::axis>(tile_ + d * Side::length, lines_at<Partial>(d));
      }
      __syncthreads();
      typename Side::Staged share{thread_, threads, Side::length, Side::count, {}};
      share.read(tile_, tile, items);
      share.store(chunk_.out, chunk_.items, chunk_.update, Store{});
    } else {
      if (chunk_.update == Update::add) {
        for_each_output([](Scalar& value, const Scalar& entry) { value += entry; });
      }
      for_each_output([](const Scalar& value, Scalar& entry) { Store{}(entry, value); });
    }
  }

  __device__ __forceinline__ static void clear_lines(ThreadLines& lines) {
    SUMFACT_UNROLL
    for (int round = 0; round < rounds; ++round) {
      clear<slots>(lines[round]);
    }
  }

  /// Calls `visit(round, line)` for each line along `Axis` that this thread works on. With MFMA a
  /// whole wave must multiply together, so `line` may lie past the last line of the chunk.
  template <int Axis, class Visit>
  __device__ __forceinline__ void for_each_line(const Visit& visit) const {
    constexpr int count = tiling.lines(Axis);
    SUMFACT_UNROLL
    for (int round = 0; round * lines_per_round < count; ++round) {
      if (Lane::leader(thread_) < count - round * lines_per_round) {
        visit(round, Lane::line(thread_) + round * lines_per_round);
      }
    }
  }

  /// Calls `visit(slot, entry)` for each entry of a line that this thread holds.
  template <int Partial, int Axis, class Visit>
  __device__ __forceinline__ void for_each_entry(int line, const Visit& visit) const {
    constexpr int count = tiling.lines(Axis);
    constexpr int length = shape.extent(Partial, Axis);
    SUMFACT_UNROLL
    for (int slot = 0; slot * Lane::per_line < length; ++slot) {
      const int entry = slot * Lane::per_line + Lane::part(thread_);
      if (Lane::per_line == 1 || (line < count && entry < length)) {
        visit(slot, entry);
      }
    }
  }

  /// Reads this thread's lines along `Axis` from the tile. Slots that get no entry are zero.
  template <int Partial, int Axis>
  __device__ __forceinline__ void read_tile(const Scalar* tile, ThreadLines& values) const {
    if constexpr (clears_idle_lines) {
      clear_lines(values);
    }
    for_each_line<Axis>([&](int round, int line) {
      constexpr TileLines lines = tiling.tile_lines(Partial, Axis);
      const auto entries = lines.line(tile, line);
      for_each_entry<Partial, Axis>(line,
                                    [&](int slot, int i) { values[round][slot] = entries[i]; });
    });
  }

  template <int Partial, int Axis>
  __device__ __forceinline__ void write_tile(Scalar* tile, const ThreadLines& values) const {
    for_each_line<Axis>([&](int round, int line) {
      constexpr TileLines lines = tiling.tile_lines(Partial, Axis);
      const auto entries = lines.line(tile, line);
      for_each_entry<Partial, Axis>(line,
                                    [&](int slot, int i) { entries[i] = values[round][slot]; });
    });
  }

  /// Calls `visit(value, entry)` for each value that this thread holds of one end of the sweep,
  /// with the matching entry of the user's array. It skips the items that a short chunk lacks.
  template <int Partial, class T, class Visit>
  __device__ __forceinline__ void for_each_in_array(const ItemArray<T>& field, ThreadLines& values,
                                                    const Visit& visit) const {
    for_each_line<End<Partial>::axis>([&](int round, int line) {
      constexpr ArrayLines lines = Partial == 0 ? tiling.node_lines() : tiling.point_lines();
      if (items == 1 || lines.item(line) < chunk_.items) {
        const auto entries = lines.line(field, line);
        for_each_entry<Partial, End<Partial>::axis>(
            line, [&](int slot, int i) { visit(values[round][slot], entries[i]); });
      }
    });
  }

  Chunk<Scalar> chunk_;
  HeldTables tables_;
  Scalar* tile_;
  int thread_;
  bool tile_used_ = false;          // This is a constant at each use, once everything is inlined.
  ThreadLines partials_[dim];       // Partial result k, as lines along axis k.
  ThreadLines points_[directions];  // Each direction at the points, as lines along the last axis.
};

}  // namespace sumfact::hip::detail
