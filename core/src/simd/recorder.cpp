#include "simd/recorder.hpp"

#include <algorithm>
#include <span>

#include "simd/products.hpp"

namespace sumfact::detail::simd {
namespace {

/// Follows a Schedule and hands out tiles. Scratch memory is a row of slots, each as large as the
/// largest partial result, and a slot holds one tile at a time.
template <class Scalar>
class Recorder {
 public:
  Recorder(const TensorTables<Scalar>& tables, Flow flow, Purpose purpose)
      : tables_(tables), shape_(tables.shape()), flow_(flow), purpose_(purpose) {
    tiles_.fill(none);
  }

  Recording<Scalar> record(Derivatives wanted) && {
    // An operator often wants the values too, which collocation gives for nothing.
    const bool pays =
        purpose_ == Purpose::fused || (!shape_.collocated && collocation_is_cheaper(shape_));
    const Schedule schedule(shape_.dim, wanted, pays && !tables_.collocated().empty() ? ~0U : 0U);
    flow_ == Flow::forward ? record_forward(schedule, wanted) : record_transposed(schedule, wanted);
    return std::move(recording_);
  }

 private:
  static constexpr int none = -1;

  void record_forward(const Schedule& schedule, Derivatives wanted) {
    recording_.node_tile = load(0, shape_.num_nodes());
    for (const Contraction& step : std::span(schedule.steps, schedule.count)) {
      multiply(step, step.from, step.to, step.keeps_input);
      if (step.to != 0 && (step.table == LineTable::collocated || step.axis + 1 == shape_.dim)) {
        recording_.point_tiles[step.to] = store(step.to, shape_.num_points());
      }
    }
    if (wanted.has_value()) {
      recording_.point_tiles[0] = store(0, shape_.num_points());
    }
  }

  void record_transposed(const Schedule& schedule, Derivatives wanted) {
    for (int part = wanted.first(); purpose_ == Purpose::fused && part < wanted.end(); ++part) {
      recording_.point_tiles[part] = load(part, shape_.num_points());
    }
    for (int k = 0; k < schedule.count; ++k) {
      const Contraction step = schedule.step(flow_, k);
      if (tiles_[step.to] == none) {  // A verb loads each part only when its turn has come.
        load(step.to, shape_.num_points());
      }
      multiply(step, step.to, step.from, false);
    }
    recording_.node_tile = store(0, shape_.num_nodes());
  }

  /// Records the product of a step from one part's tile to another's.
  void multiply(const Contraction& step, int from, int to, bool keeps_input) {
    const int axis = step.axis;
    const bool applies_d = step.table == LineTable::collocated;
    const Shape shape = applies_d ? shape_.at_points() : shape_;
    const bool adds = flow_ == Flow::transposed && step.keeps_input;
    Product<Scalar> product = product_of<Scalar>(
        (applies_d ? tables_.collocated() : tables_.axes())[axis],
        step.table == LineTable::values ? Factor::interp : Factor::grad, flow_, shape.lines(axis),
        shape.size(axis, axis), adds ? Update::add : Update::overwrite);
    if (product.multiply != nullptr) {  // Otherwise B is the identity, and the tile stays as it is.
      product.from = tiles_[from];
      product.to = adds ? tiles_[to] : result_tile(product, !keeps_input);
      tiles_[from] = keeps_input ? product.from : none;
      tiles_[to] = product.to;
      recording_.program.steps.emplace_back(product);
    }
  }

  /// A result replaces its input where it may, which halves the cache that a sweep needs. If it is
  /// larger it starts earlier by as much, so that no line overwrites those yet to be read.
  int result_tile(const Product<Scalar>& product, bool may_replace) {
    const int growth = (product.rows - product.columns) * product.lines(1);
    // A result that shrinks in place ends before its slot does, which those that the physics reads
    // must not. See Recording.
    const bool may_shrink = purpose_ == Purpose::verb || flow_ == Flow::transposed;
    const bool in_place = may_replace && (growth >= 0 || may_shrink) && product.has_fixed_size() &&
                          growth <= product.from % shape_.largest_size();
    return in_place ? product.from - larger(0, growth) : free_tile(product.rows * product.lines(1));
  }

  /// Gives a part its tile, which a verb fills from the caller's array.
  int load(int part, int size) {
    tiles_[part] = free_tile(size);
    if (purpose_ == Purpose::verb) {
      recording_.program.steps.emplace_back(
          Gather{{larger(0, part - 1), size, tiles_[part], 0, size}});
    }
    return tiles_[part];
  }

  /// Returns the tile of a finished part. A verb empties it into the caller's array.
  int store(int part, int size) {
    const int tile = tiles_[part];
    if (purpose_ == Purpose::verb) {
      recording_.program.steps.emplace_back(Scatter{{larger(0, part - 1), size, tile, 0, size}});
      tiles_[part] = none;
    }
    return tile;
  }

  /// A tile at the end of the first free slot, where it has room to grow in place.
  int free_tile(int size) {
    const int slot = shape_.largest_size();
    int end = slot;
    while (
        std::ranges::any_of(tiles_, [&](int tile) { return tile >= end - slot && tile < end; })) {
      end += slot;
    }
    recording_.program.tile_packs = larger(recording_.program.tile_packs, end);
    return end - size;
  }

  const TensorTables<Scalar>& tables_;
  const Shape& shape_;
  Flow flow_;
  Purpose purpose_;
  Recording<Scalar> recording_;
  std::array<int, Derivatives::most_parts> tiles_{};  // Where each part now lies, or `none`.
};

}  // namespace

template <class Scalar>
Recording<Scalar> record_sweep(const TensorTables<Scalar>& tables, Flow flow, Derivatives wanted,
                               Purpose purpose) {
  return Recorder<Scalar>(tables, flow, purpose).record(wanted);
}

template Recording<float> record_sweep(const TensorTables<float>&, Flow, Derivatives, Purpose);
template Recording<double> record_sweep(const TensorTables<double>&, Flow, Derivatives, Purpose);

}  // namespace sumfact::detail::simd
