// The launch tables: for an architecture and a shape, which mapping runs and how blocks are made.
// NVIDIA's entries are measured. AMD's follow from its wave size, LDS and registers.
#pragma once

#include <sumfact/detail/kernels/packed_tables.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

#include "basis/mappings.hpp"

namespace sumfact::hip::detail {

/// What tuning can change of a mapping. See Spec.
struct Block {
  int items = 0;
  int threads = 0;
  bool streaming = false;

  bool operator==(const Block&) const = default;
};

/// One kernel that a basis needs.
struct Request {
  Architecture architecture;
  Shape shape;
  int scalar_bytes;
  Op op;
  Order order;
  Mapping mapping = Mapping::automatic;
  bool has_collocated_grad = false;
  Block block{};  ///< With no items, the table chooses.
};

constexpr Mapping best_mapping(const Shape& shape) {
  if (lines_fit(shape)) {
    return Mapping::lines;
  }
  return shape.dim == 1 ? Mapping::flat : Mapping::slab;
}

class LaunchTable {
 public:
  static constexpr Spec choose(const Request& request) { return LaunchTable(request).spec_; }

 private:
  constexpr explicit LaunchTable(const Request& request)
      : gpu_(request.architecture),
        bytes_(request.scalar_bytes),
        spec_{.shape = request.shape, .op = request.op, .order = request.order} {
    spec_.mapping =
        request.mapping == Mapping::automatic ? best_mapping(request.shape) : request.mapping;
    spec_.banks = gpu_.bank_bytes / bytes_;
    if (spec_.moves_lines()) {
      plan_lines();
    } else {
      plan_elementwise(request.has_collocated_grad);
    }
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
    if (spec_.mapping == Mapping::mfma) {
      spec_.shape.collocated = spec_.shape.symmetric = false;
    }
    spec_.inline_tables = !amd() && fits_in_arguments(spec_.shape, flow_of(spec_.op), bytes_);
    if (spec_.order == Order::entries) {
      plan_along_entries();
    } else {
      plan_along_items();
    }
  }

  constexpr bool amd() const { return gpu_.vendor == Vendor::amd; }
  constexpr bool forward() const { return flow_of(spec_.op) == Flow::forward; }

  /// Four waves: on AMD one for each SIMD of a compute unit, on NVIDIA the measured best.
  constexpr int usual_threads() const { return 4 * gpu_.wave; }

  /// Sizes the block so that each thread takes `rounds` lines of each contraction.
  constexpr void fill(int items, int rounds) {
    spec_.items = larger(items, 1);
    spec_.threads = round_up(divide_up(spec_.items * spec_.width(), rounds), gpu_.wave);
  }

  constexpr bool over_budget() const {
    // Blocks are resident whole, so it takes this many of them to have a dozen waves.
    const int blocks = divide_up(12, spec_.threads / gpu_.wave);
    const int budget = smaller(gpu_.block_lds, 12 * gpu_.wave_lds / blocks);
    return spec_.items > 1 && spec_.lds_size() * bytes_ > budget;
  }

  constexpr void plan_along_entries() {
    const Shape& shape = spec_.shape;
    const int q = shape.points[shape.dim - 1];
    const bool forward_grad = spec_.op == Op::grad;

    // A line of up to 32 bytes is one sector of memory, so a thread may as well fetch its own.
    spec_.stage_nodes = !forward() || shape.dim == 1 || shape.nodes[0] > 4;
    // In 3D from 4 points up, one burst is as fast, and its shorter code starts sooner.
    spec_.stage_points =
        shape.dim == 1 || (forward_grad && has_short_rows(shape) && (shape.dim == 2 || q < 4));
    spec_.together = moves_in_one_burst();
    // A wave that stores whole cache lines has no use for the cache. NVIDIA gains nothing by it.
    spec_.streaming = amd() && (!forward() || spec_.stage_points);

    // Floats need twice as many loads in flight to fill memory.
    const bool doubled =
        bytes_ == 4 && (forward_grad ? spec_.stage_points : shape.dim < 3 || q <= 7);
    const int rounds = larger(doubled ? 2 : 1, divide_up(spec_.width(), max_block_threads / 2));
    const int items = usual_threads() * rounds / spec_.width();
    fill(items < 16 ? items : items / 4 * 4, rounds);
    while (over_budget()) {
      fill(spec_.items - 1, rounds);
    }
  }

  /// On long lines nvcc takes so many registers that too few threads are left to hide the latency
  /// of memory. Up to 17 entries do well with 128. On short lines it does best alone, except that
  /// it then saves registers by adding to unstaged points one at a time.
  constexpr int min_blocks_on_nvidia() const {
    const int longest = spec_.shape.longest_line();
    if (spec_.shape.dim == 1 || longest > 17) {
      return 1;
    }
    const bool alone = longest <= 9 && (!forward() || spec_.stage_points);
    return alone ? 0 : (512 + spec_.threads / 2) / spec_.threads;
  }

  /// One burst keeps more accesses in flight, and takes the registers of every direction at once.
  constexpr bool moves_in_one_burst() const {
    const Shape& shape = spec_.shape;
    if (shape.nodes[0] == 8 && shape.points[0] == 8) {
      return false;  // nvcc would keep these tables in 200 registers.
    }
    return shape.longest_line() <= (!forward() || shape.dim == 2 ? 16 : 5);
  }

  /// Memory sees runs as long as a block has items, so a block takes as many as it can hold.
  constexpr void plan_along_items() {
    spec_.together = !forward() && spec_.shape.longest_line() <= 4;
    const int most_threads = max_block_threads / 2;
    // A second round doubles the runs and the registers, which in 2D pays only for long values.
    const bool long_values = spec_.shape.longest_line() >= 10 && !differentiates(spec_.op);
    const int most_rounds = !amd() && (spec_.shape.dim == 3 || long_values) ? 2 : 1;
    int items = larger(64, usual_threads() / spec_.width() >= 128 ? usual_threads() : 0);
    do {
      fill(items, divide_up(items * spec_.width(), most_threads));
      items /= 2;
    } while (over_budget() ||
             (items > 0 && spec_.items * spec_.width() > most_rounds * most_threads));
  }

  constexpr void plan_elementwise(bool has_collocated_grad) {
    const int threads = spec_.width();
    spec_.order = Order::items;  // These kernels take any strides.
    spec_.items = larger(1, 2 * usual_threads() / threads);
    spec_.threads = round_up(spec_.items * threads, gpu_.wave);
    spec_.by_collocation = has_collocated_grad && collocation_is_cheaper(spec_.shape);
  }

  Architecture gpu_;
  int bytes_;
  Spec spec_;
};

}  // namespace sumfact::hip::detail
