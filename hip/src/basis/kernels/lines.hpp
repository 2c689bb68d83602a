// The lines mapping. Partials live in registers, a line to a thread, and stay there across
// barriers. LDS only turns lines from one axis to the next, so a block needs one tile whatever the
// verb.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/staging.hpp>

#include "basis/kernels/lanes.hpp"

namespace sumfact::hip::detail {

/// `Kernel` gives `Scalar`, `shape` and `spec`.
template <class Kernel>
class Lines {
  using Scalar = typename Kernel::Scalar;
  using Lane = Lanes<Kernel::spec.mapping>;

  static constexpr Spec spec = Kernel::spec;
  static constexpr Shape shape = spec.shape;
  static constexpr Tiling tiling = spec.tiling();
  static constexpr Op op = spec.op;
  static constexpr int items = spec.items;
  static constexpr int threads = spec.threads;

 public:
  static constexpr int dim = shape.dim;
  using Tables = PackedTables<Scalar, packed_size(shape, flow_of(op)), spec.inline_tables>;

  __device__ Lines(const Chunk<Scalar>& chunk, const Tables& tables, Scalar* tile)
      : chunk_(chunk), tables_(tables), tile_(tile), thread_(static_cast<int>(threadIdx.x)) {
    __builtin_assume(thread_ >= 0 && thread_ < threads);
  }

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

  template <class Step>
  __device__ __forceinline__ void contract(Step /*step*/) {
    constexpr int axis = Step::axis;
    constexpr int direction = Step::direction;
    Held& low = partials_[axis];
    if constexpr (Step::flow == Flow::forward && axis == last) {
      multiply<Step>(low, points_[direction]);
      if constexpr (!burst) {
        store<dim>(direction, direction + 1);
      }
    } else if constexpr (Step::flow == Flow::forward) {
      Held high;
      multiply<Step>(low, high);
      realign<axis + 1, axis, axis + 1>(high, partials_[axis + 1]);
    } else if constexpr (axis == last) {
      if constexpr (!burst) {
        load<dim>(direction, direction + 1);
      }
      multiply<Step>(points_[direction], low);
    } else {
      Held high;
      realign<axis + 1, axis + 1, axis>(partials_[axis + 1], high);
      multiply<Step>(high, low);
    }
  }

 private:
  static constexpr int last = dim - 1;
  static constexpr int directions = shape.directions(op);
  static constexpr bool burst = spec.together || spec.stage_points;
  static constexpr int lines_per_round = threads / Lane::per_line;
  static constexpr int rounds = divide_up(items * shape.most_lines(), lines_per_round);
  static constexpr int slots = divide_up(shape.longest_line(), Lane::per_line);

  /// This thread's lines. All indices are constants, so only the entries in use take registers.
  using Held = Scalar[rounds][slots];

  /// One end of the sweep: the nodes (partial 0) or the points (partial dim).
  template <int Partial>
  struct End {
    static constexpr int axis = Partial == 0 ? 0 : last;
    static constexpr int length = shape.size(Partial);
    static constexpr int count = Partial == 0 ? 1 : directions;
    static constexpr bool staged = Partial == 0 ? spec.stage_nodes : spec.stage_points;
    using Staged = StagedEntries<Scalar, divide_up(items* count* length, threads)>;
  };

  struct Store {
    __device__ __forceinline__ void operator()(Scalar& target, Scalar value) const {
      if constexpr (spec.streaming) {
        store_streaming(&target, value);
      } else {
        target = value;
      }
    }
  };

  template <class Step>
  __device__ __forceinline__ void multiply(const Held& in, Held& out) const {
    const auto table = fixed_table<Kernel, Step>(tables_);
    if constexpr (Step::update == Update::overwrite) {
      clear_lines(out);
    }
    for_each_line<Step::axis>(
        [&](int round, int /*line*/) { Lane::accumulate(table, in[round], out[round], thread_); });
  }

  /// Trades a partial's lines along one axis for its lines along another.
  template <int Partial, int From, int To>
  __device__ __forceinline__ void realign(const Held& from, Held& to) {
    claim_tile();
    write_tile<Partial, From>(tile_, from);
    __syncthreads();
    read_tile<Partial, To>(tile_, to);
  }

  /// Waits until nobody reads the tile any more.
  __device__ __forceinline__ void claim_tile() {
    if (tile_used_) {
      __syncthreads();
    }
    tile_used_ = true;
  }

  template <int Partial>
  __device__ __forceinline__ Held& held(int direction) {
    return Partial == 0 ? partials_[0] : points_[direction];
  }

  /// Loads directions `begin` to `end` of the input. A staged end moves all its directions.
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
    SUMFACT_UNROLL
    for (int d = end - 1; d >= begin; --d) {  // The order in which a transpose uses them.
      Held& lines = held<Partial>(d);
      if constexpr (Side::staged) {
        read_tile<Partial, Side::axis>(tile_ + d * Side::length, lines);
      } else {
        clear_lines(lines);
        for_each_word<Partial>(chunk_.in.along(d), lines,
                               [](Scalar& value, const Scalar& word) { value = word; });
      }
    }
  }

  /// The converse of `load`.
  template <int Partial>
  __device__ __forceinline__ void store(int begin, int end) {
    using Side = End<Partial>;
    const auto for_each_output = [&](const auto& visit) {
      SUMFACT_UNROLL
      for (int d = begin; d < end; ++d) {
        for_each_word<Partial>(chunk_.out.along(d), held<Partial>(d), visit);
      }
    };
    if constexpr (Side::staged) {
      constexpr Tile tile = tiling.tile(Partial);
      claim_tile();
      SUMFACT_UNROLL
      for (int d = begin; d < end; ++d) {
        write_tile<Partial, Side::axis>(tile_ + d * Side::length, held<Partial>(d));
      }
      __syncthreads();
      typename Side::Staged share{thread_, threads, Side::length, Side::count, {}};
      share.read(tile_, tile, items);
      share.store(chunk_.out, chunk_.items, chunk_.update, Store{});
    } else {
      if (chunk_.update == Update::add) {
        for_each_output([](Scalar& value, const Scalar& word) { value += word; });
      }
      for_each_output([](const Scalar& value, Scalar& word) { Store{}(word, value); });
    }
  }

  __device__ __forceinline__ static void clear_lines(Held& lines) {
    SUMFACT_UNROLL
    for (int round = 0; round < rounds; ++round) {
      clear<slots>(lines[round]);
    }
  }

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

  /// Visits the entries of a line that this thread holds.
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

  template <int Partial, int Axis>
  __device__ __forceinline__ void read_tile(const Scalar* tile, Held& values) const {
    clear_lines(values);
    for_each_line<Axis>([&](int round, int line) {
      constexpr TileLines lines = tiling.tile_lines(Partial, Axis);
      const auto words = lines.line(tile, line);
      for_each_entry<Partial, Axis>(line, [&](int slot, int i) { values[round][slot] = words[i]; });
    });
  }

  template <int Partial, int Axis>
  __device__ __forceinline__ void write_tile(Scalar* tile, const Held& values) const {
    for_each_line<Axis>([&](int round, int line) {
      constexpr TileLines lines = tiling.tile_lines(Partial, Axis);
      const auto words = lines.line(tile, line);
      for_each_entry<Partial, Axis>(line, [&](int slot, int i) { words[i] = values[round][slot]; });
    });
  }

  /// Visits each held value of an end together with its word in memory, for the items that exist.
  template <int Partial, class T, class Visit>
  __device__ __forceinline__ void for_each_word(const ItemArray<T>& field, Held& values,
                                                const Visit& visit) const {
    for_each_line<End<Partial>::axis>([&](int round, int line) {
      constexpr ArrayLines lines = Partial == 0 ? tiling.node_lines() : tiling.point_lines();
      if (items == 1 || lines.item(line) < chunk_.items) {
        const auto words = lines.line(field, line);
        for_each_entry<Partial, End<Partial>::axis>(
            line, [&](int slot, int i) { visit(values[round][slot], words[i]); });
      }
    });
  }

  Chunk<Scalar> chunk_;
  const Tables& tables_;
  Scalar* tile_;
  int thread_;
  bool tile_used_ = false;  // Known at compile time, once everything is inlined.
  Held partials_[dim];      // Partial k, as lines along axis k.
  Held points_[directions];
};

}  // namespace sumfact::hip::detail
