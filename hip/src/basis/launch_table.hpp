// The launch table: the rules that choose, for a GPU and a shape, which mapping runs a verb and how
// its blocks are sized. The thresholds for NVIDIA come from measurements. Those for AMD follow from
// its wave size, LDS and registers, and have not been timed.
//
// Everything here is constexpr, so that the same rules serve the kernels that are compiled with the
// library and those that are compiled at run time.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

#include "basis/mappings.hpp"

namespace sumfact::hip::detail {

/// The members of a Spec that a tuning file can set, besides the mapping.
struct Block {
  int items = 0;
  int threads = 0;
  bool streaming = false;

  bool operator==(const Block&) const = default;
};

/// Describes a kernel that a basis needs, as the input to the launch table.
struct Request {
  Architecture architecture;
  Shape shape;
  int scalar_bytes;
  Op op;
  Order order;
  Mapping mapping = Mapping::automatic;
  bool has_collocated_grad = false;  ///< Whether every axis has a table D with D B = G.
  Block block{};  ///< Overrides the launch table's block, unless it has no items.
};

/// The mapping that Mapping::automatic stands for: lines wherever it can run.
constexpr Mapping best_mapping(const Shape& shape) {
  if (lines_fit(shape)) {
    return Mapping::lines;
  }
  return shape.dim == 1 ? Mapping::flat : Mapping::slab;
}

/// Works out the Spec for a Request. An object exists only during `choose`, to hold the spec while
/// the rules fill it in.
class LaunchTable {
 public:
  /// The requested mapping must be able to serve the shape: see `unmet_requirement`.
  static constexpr Spec choose(const Request& request) { return LaunchTable(request).spec_; }

 private:
  /// The widest block that the rules for lines make. Stopping at half of the hardware's limit
  /// leaves each thread twice the registers.
  static constexpr int most_threads = max_block_threads / 2;

  constexpr explicit LaunchTable(const Request& request)
      : gpu_(request.architecture),
        bytes_(request.scalar_bytes),
        spec_{.shape = request.shape, .op = request.op, .order = request.order} {
    spec_.mapping =
        request.mapping == Mapping::automatic ? best_mapping(request.shape) : request.mapping;
    spec_.wave = gpu_.wave;
    spec_.banks = gpu_.bank_bytes / bytes_;
    if (spec_.moves_lines()) {
      plan_lines();
    } else {
      plan_elementwise(request.has_collocated_grad);
    }
    // A tuned block was timed for one Order, so even slab and flat are then tied to that order.
    if (request.block.items > 0) {
      spec_.order = request.order;
      spec_.items = request.block.items;
      spec_.threads = request.block.threads;
      spec_.streaming = request.block.streaming;
    }
    if (!amd() && spec_.moves_lines() && spec_.order == Order::entries) {
      spec_.min_occupancy = min_blocks_on_nvidia();
    }
  }

  constexpr void plan_lines() {
    // The matrix cores multiply by whole tables, so they cannot exploit an identity or the even-odd
    // decomposition.
    if (spec_.mapping == Mapping::mfma) {
      spec_.shape.collocated = spec_.shape.symmetric = false;
    }
    // With the matrix cores each lane reads another entry, which arguments would serve one by one.
    spec_.inline_tables = !amd() && spec_.mapping != Mapping::mfma &&
                          fits_in_arguments(spec_.shape, flow_of(spec_.op), bytes_);
    if (spec_.order == Order::entries) {
      plan_along_entries();
    } else {
      plan_along_items();
    }
  }

  constexpr bool amd() const { return gpu_.vendor == Vendor::amd; }
  constexpr bool forward() const { return flow_of(spec_.op) == Flow::forward; }

  /// The size that a block aims for.
  constexpr int usual_threads() const {
    // On AMD this is one wave for each SIMD of a compute unit. On NVIDIA it measured best.
    constexpr int block_waves = 4;
    return block_waves * gpu_.wave;
  }

  /// Gives the block `items` items, and enough whole waves that no thread takes more than `rounds`
  /// lines in a contraction.
  constexpr void fill(int items, int rounds) {
    spec_.items = larger(items, 1);
    spec_.threads = round_up(divide_up(spec_.items * spec_.width(), rounds), gpu_.wave);
  }

  /// Whether the block takes so much LDS that it should have fewer items. A single item always
  /// passes.
  constexpr bool over_budget() const {
    // This occupancy keeps enough loads in flight (see `architecture_of`). Only whole blocks can be
    // resident, so the LDS of these waves is divided among the blocks that it takes to have them.
    constexpr int wanted_waves = 12;
    const int blocks = divide_up(wanted_waves, spec_.threads / gpu_.wave);
    const int budget = smaller(gpu_.block_lds, wanted_waves * gpu_.wave_lds / blocks);
    return spec_.items > 1 && spec_.lds_size() * bytes_ > budget;
  }

  /// Plans lines or MFMA for Order::entries, where the entries of an item are adjacent in memory.
  constexpr void plan_along_entries() {
    const Shape& shape = spec_.shape;
    const int q = shape.points[shape.dim - 1];
    const bool forward_grad = spec_.op == Op::grad;

    // Memory is accessed in sectors of 32 bytes, which hold this many doubles. A thread whose line
    // of nodes is no longer than that may as well load it directly.
    constexpr int sector_entries = 4;
    spec_.stage_nodes = !forward() || shape.dim == 1 || shape.nodes[0] > sector_entries;
    // From this many points up, a 3D gradient is stored as fast directly, with all directions at
    // once, as through LDS. The direct kernel has shorter code, and so starts sooner.
    constexpr int min_unstaged_points = 4;
    spec_.stage_points = shape.dim == 1 || (forward_grad && has_short_rows(shape) &&
                                            (shape.dim == 2 || q < min_unstaged_points));
    spec_.one_burst = moves_in_one_burst();
    // Staged stores fill whole cache lines, so the cache has nothing to merge and they can bypass
    // it. That gains nothing on NVIDIA.
    spec_.streaming = amd() && (!forward() || spec_.stage_points);

    // Floats need twice as many loads in flight to saturate memory, so a thread takes two lines.
    // That doubles its registers too, and so is not done for an unstaged gradient or, in 3D, for
    // more than `max_doubled_points` points.
    constexpr int float_bytes = 4;
    constexpr int max_doubled_points = 7;
    const bool doubled =
        bytes_ == float_bytes &&
        (forward_grad ? spec_.stage_points : shape.dim < 3 || q <= max_doubled_points);
    const int rounds = larger(doubled ? 2 : 1, divide_up(spec_.width(), most_threads));
    const int items = usual_threads() * rounds / spec_.width();
    // With a multiple of `sector_entries` items, a chunk of doubles is a whole number of sectors.
    // Blocks with fewer items than this are not rounded down, since they would lose too many.
    constexpr int min_rounded_items = 16;
    fill(items < min_rounded_items ? items : items / sector_entries * sector_entries, rounds);
    while (over_budget()) {
      fill(spec_.items - 1, rounds);
    }
  }

  /// The occupancy to ask of nvcc: see Spec::min_occupancy.
  ///
  /// On long lines nvcc takes so many registers that too few threads are resident to hide the
  /// latency of memory, so it is held to about 128 for each thread. On short lines it does best
  /// with no bound, unless the kernel writes unstaged points: nvcc then saves registers by adding
  /// to them one at a time.
  constexpr int min_blocks_on_nvidia() const {
    constexpr int max_short_line = 9;     // Up to this length, nvcc needs no bound.
    constexpr int max_bounded_line = 17;  // Up to this length, 128 registers do well.
    constexpr int sm_threads = 512;       // These share the 65,536 registers of an SM at 128 each.
    const int longest = spec_.shape.longest_line();
    if (spec_.shape.dim == 1 || longest > max_bounded_line) {
      return 1;
    }
    const bool unbounded = longest <= max_short_line && (!forward() || spec_.stage_points);
    return unbounded ? 0 : (sm_threads + spec_.threads / 2) / spec_.threads;
  }

  /// Whether to load or store all directions at the points at once. That keeps more accesses in
  /// flight, but holds every direction in registers at the same time, so it suits short lines only.
  constexpr bool moves_in_one_burst() const {
    const Shape& shape = spec_.shape;
    // With P = Q = 8, nvcc would keep the tables in 200 registers.
    constexpr int excluded_size = 8;
    if (shape.nodes[0] == excluded_size && shape.points[0] == excluded_size) {
      return false;
    }
    constexpr int max_line = 16;  // This is the limit for a transpose, and for any verb in 2D.
    constexpr int max_forward_line = 5;  // This is the limit for the other forward verbs.
    return shape.longest_line() <= (!forward() || shape.dim == 2 ? max_line : max_forward_line);
  }

  /// Plans lines or MFMA for Order::items, where neighbouring threads take neighbouring items. In
  /// LayoutLeft a contiguous run of memory is then as long as the block has items, so the block
  /// starts with many, and halves them until it fits its LDS and its threads.
  constexpr void plan_along_items() {
    // A transpose loads all directions at once only for lines this short, which take few registers.
    constexpr int max_burst_line = 4;
    spec_.one_burst = !forward() && spec_.shape.longest_line() <= max_burst_line;
    // A second line for each thread doubles the length of the runs, but also the registers. On
    // NVIDIA that pays in 3D, and in 2D only for interpolation with lines at least this long.
    constexpr int min_two_round_line = 10;
    const bool long_values =
        spec_.shape.longest_line() >= min_two_round_line && !differentiates(spec_.op);
    const int most_rounds = !amd() && (spec_.shape.dim == 3 || long_values) ? 2 : 1;
    // A block starts with `usual_items`. If items are so narrow that a block of the usual size
    // holds `many_items` of them, it starts with one for each thread of such a block instead.
    constexpr int usual_items = 64;
    constexpr int many_items = 128;
    int items =
        larger(usual_items, usual_threads() / spec_.width() >= many_items ? usual_threads() : 0);
    do {
      fill(items, divide_up(items * spec_.width(), most_threads));
      items /= 2;
    } while (over_budget() ||
             (items > 0 && spec_.items * spec_.width() > most_rounds * most_threads));
  }

  /// Plans slab or flat.
  constexpr void plan_elementwise(bool has_collocated_grad) {
    const int threads = spec_.width();
    spec_.order = Order::items;  // These kernels take any strides, so one serves both orders.
    // A block takes as many items as fit in this multiple of the usual number of threads.
    constexpr int block_scale = 2;
    spec_.items = larger(1, block_scale * usual_threads() / threads);
    spec_.threads = round_up(spec_.items * threads, gpu_.wave);
    spec_.by_collocation = has_collocated_grad && collocation_is_cheaper(spec_.shape);
  }

  Architecture gpu_;
  int bytes_;  // The size of a scalar.
  Spec spec_;
};

}  // namespace sumfact::hip::detail
