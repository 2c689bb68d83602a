// An operator on a host. The recorded sweeps run on packs of elements, and call back into the
// user's file for the gather, the physics and the scatter.
#include <sumfact/detail/simd/operator.hpp>

#include <algorithm>
#include <span>

#include <sumfact/detail/message.hpp>

#include "simd/recorder.hpp"
#include "simd/transfer.hpp"

namespace sumfact::detail::simd {
namespace {

/// A chunk takes as many packs of elements as fit this much of the first level of cache, and at
/// least one. For small elements, that amortizes the indirect calls between the steps.
constexpr int operator_tile_bytes = 12 << 10;

/// Runs a sweep that was recorded for Purpose::fused, whose steps are all products.
template <class Scalar>
void run_products(const Recording<Scalar>& sweep, Tiles<Scalar> tiles, Cursor& cursor) {
  for (const auto& step : sweep.program.steps) {
    const auto& product = std::get<Product<Scalar>>(step);
    product.multiply(product, tiles, cursor);
  }
}

/// Applies one operator to a worker's elements, a chunk at a time.
///
/// The worker's scratch memory holds, in this order: the tiles of each component, the rows of
/// points that the physics works on, and the list of addresses to prefetch.
template <class Scalar>
class OperatorRunner {
  static constexpr int row_length = PointRows<Scalar>::row_length;

 public:
  OperatorRunner(const Shape& shape, const Signature& signature, const Recording<Scalar>& forward,
                 const Recording<Scalar>& transposed)
      : shape_(shape),
        signature_(signature),
        forward_(forward),
        transposed_(transposed),
        component_packs_(larger(forward.program.tile_packs, transposed.program.tile_packs)),
        packs_(static_cast<int>(
            larger<Index>(1, operator_tile_bytes / vector_bytes / tile_packs(1)))) {}

  /// The number of elements in a chunk.
  int items() const { return packs_ * lanes<Scalar>; }

  std::size_t scratch_bytes() const {
    return vector_bytes * (tile_packs(packs_) + row_size()) +
           most_cache_lines * sizeof(std::uintptr_t);
  }

  void run(int elements, const ElementData& data, const PackCallbacks<Scalar>& callbacks,
           const Worker& worker) const {
    auto* const scratch = static_cast<Pack<Scalar>*>(worker.scratch);
    auto* const lines =
        reinterpret_cast<std::uintptr_t*>(scratch + tile_packs(packs_) + row_size());
    const Index chunks = divide_up<Index>(elements, items());
    const Index all_advances = advances();
    Cursor cursor;
    for (Index k = worker.first(chunks); k < worker.end(chunks); ++k) {
      const auto first = static_cast<int>(k * items());
      const int count = smaller(items(), elements - first);
      to_points(first, count, callbacks, scratch, cursor);
      for (int done = 0; done < count; done += lanes<Scalar>) {
        apply_physics(first, count, done, callbacks, scratch);
      }
      // List what the next chunk needs: its unknowns, and then the arrays in `data`. The products
      // prefetch that during this chunk's transposed sweep and the next chunk's forward sweep. So
      // the next point data arrives only after the physics is done with the current data, and the
      // cache need not hold both.
      const Index next = Index{first} + count;
      const Index end = smaller<Index>(next + items(), elements);
      const Index unknowns = callbacks.list_lines(next, end, {lines, most_cache_lines});
      cursor = {lines, list_lines(data, next, lines, unknowns) * Cursor::whole_line / all_advances};
      to_nodes(first, count, callbacks, scratch, cursor);
    }
  }

 private:
  /// The most cache lines that are prefetched for one chunk. They make 512 KB, which is meant to be
  /// half of a core's second level of cache.
  static constexpr int most_cache_lines = 8192;

  /// Appends the cache lines that `data` has for the chunk that starts at element `first` to the
  /// `count` addresses that are already in `lines`. Returns the new count. The last chunk's
  /// addresses may lie past the end of an array, which is harmless in a prefetch.
  Index list_lines(const ElementData& data, Index first, std::uintptr_t* lines, Index count) const {
    for (const auto& [start, step, bytes] : std::span(data.arrays, data.count)) {
      // Elements that lie less than a cache line apart are listed as a single run.
      const bool joined = step - bytes < cache_line_bytes;
      for (int k = 0; k < (joined ? 1 : items()); ++k) {
        const std::uintptr_t run = reinterpret_cast<std::uintptr_t>(start) + (first + k) * step;
        const Index length =
            smaller(divide_up<Index>(joined ? items() * step : bytes, cache_line_bytes),
                    most_cache_lines - count);
        for (Index line = 0; line < length; ++line) {
          lines[count + line] = run + line * cache_line_bytes;
        }
        count += length;
      }
    }
    return count;
  }

  /// How many times the cursor is advanced for each chunk, plus one so that it can be divided by.
  /// Only the products advance it, a little after each line, because a core drops prefetches that
  /// come in bursts.
  Index advances() const {
    return 1 + forward_.program.advances(packs_) * signature_.in.components +
           transposed_.program.advances(packs_) * signature_.out.components;
  }

  /// The size in packs of all components' tiles, for `packs` packs of elements.
  Index tile_packs(int packs) const {
    return Index{packs} * component_packs_ * signature_.components();
  }

  /// The number of scalars in the rows of one element. The rows hold one pack of elements, so this
  /// is also their whole size in packs.
  Index row_size() const { return Index{row_length} * signature_.components() * (1 + shape_.dim); }

  /// The tiles of one component, for a chunk of `elements` elements.
  Tiles<Scalar> tiles_of(Pack<Scalar>* scratch, int component, int elements) const {
    return {scratch + Index{component} * component_packs_ * packs_,
            divide_up(elements, lanes<Scalar>)};
  }

  NodePacks<Scalar> nodes_of(int first, int elements, int c, Pack<Scalar>* tile) const {
    return {first, elements, c, shape_.num_nodes(), lanes<Scalar>, reinterpret_cast<Scalar*>(tile)};
  }

  /// Gathers each component of the input, and runs the forward sweep on it.
  void to_points(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                 Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.in.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      // The gather leaves the lanes past the last element alone. They are zeroed, since whatever
      // they held could raise a floating-point exception.
      if (elements % lanes<Scalar> != 0) {
        std::fill_n(tiles[forward_.node_tile], tiles.packs * shape_.num_nodes(), Pack<Scalar>{});
      }
      callbacks.gather(nodes_of(first, elements, c, tiles[forward_.node_tile]));
      run_products(forward_, tiles, cursor);
    }
  }

  /// Runs the transposed sweep on each component of the output, and scatters it.
  void to_nodes(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.out.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      run_products(transposed_, tiles, cursor);
      callbacks.scatter(nodes_of(first, elements, c, tiles[transposed_.node_tile]));
    }
  }

  /// Applies the physics to the pack of elements that starts `done` elements into the chunk. The
  /// sweeps are vectorized over elements, but the physics over points. So the tiles are transposed
  /// into rows of up to `row_length` points, and the results are transposed back. The rows play the
  /// part of a user's array for `scatter` and `gather` of transfer.hpp.
  void apply_physics(int first, int elements, int done, const PackCallbacks<Scalar>& callbacks,
                     Pack<Scalar>* scratch) const {
    const int points = shape_.num_points();
    PointRows<Scalar> rows{first + done, smaller(lanes<Scalar>, elements - done), 0, 0,
                           reinterpret_cast<Scalar*>(scratch + tile_packs(packs_))};
    const auto transpose = [&](const Quantities& side, const Recording<Scalar>& sweep,
                               auto transfer) {
      for (int c = 0; c < side.components; ++c) {
        Scalar* const row = rows.data + c * (1 + shape_.dim) * row_length;
        const Chunk<Scalar> chunk{{row, 0, row_size(), row_length, 1},
                                  {row, 0, row_size(), row_length, 1},
                                  rows.elements,
                                  Update::overwrite};
        for (int part = side.values ? 0 : 1; part <= (side.gradients ? shape_.dim : 0); ++part) {
          transfer(Move{part, rows.points, sweep.point_tiles[part],
                        done / lanes<Scalar> * points + rows.first_point, points},
                   chunk, tiles_of(scratch, c, elements));
        }
      }
    };
    for (; rows.first_point < points; rows.first_point += row_length) {
      rows.points = smaller(row_length, points - rows.first_point);
      transpose(signature_.in, forward_, scatter<Scalar>);
      callbacks.apply_physics(rows);
      transpose(signature_.out, transposed_, gather<Scalar>);
    }
  }

  const Shape& shape_;
  Signature signature_;
  const Recording<Scalar>& forward_;
  const Recording<Scalar>& transposed_;
  int component_packs_;  // The size of one component's tiles, for one pack of elements.
  int packs_;            // The number of packs of elements in a chunk.
};

}  // namespace

template <class Scalar>
struct OperatorSweeps<Scalar>::Sweeps {
  Shape shape;

  /// The sweeps, indexed by Flow, by whether they have values, and by whether they have gradients.
  Recording<Scalar> all[2][2][2];

  OperatorRunner<Scalar> runner(const Signature& signature) const {
    return {shape, signature, all[0][signature.in.values][signature.in.gradients],
            all[1][signature.out.values][signature.out.gradients]};
  }
};

template <class Scalar>
OperatorSweeps<Scalar>::OperatorSweeps(const TensorTables<Scalar>& tables) {
  Sweeps sweeps{tables.shape(), {}};
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const auto& [values, gradients] : {std::pair{true, false}, {false, true}, {true, true}}) {
      sweeps.all[index_of(flow)][values][gradients] =
          record_sweep(tables, flow, {1, values, gradients}, Purpose::fused);
    }
  }
  sweeps_ = std::make_shared<const Sweeps>(std::move(sweeps));
}

template <class Scalar>
std::size_t OperatorSweeps<Scalar>::scratch_bytes(const Signature& signature) const {
  return sweeps_->runner(signature).scratch_bytes();
}

template <class Scalar>
std::string OperatorSweeps<Scalar>::describe(const Signature& signature) const {
  return text(sweeps_->runner(signature).items(), " elements in packs of ", lanes<Scalar>);
}

template <class Scalar>
void OperatorSweeps<Scalar>::run(const Signature& signature, int elements, const ElementData& data,
                                 const PackCallbacks<Scalar>& callbacks,
                                 const Worker& worker) const {
  sweeps_->runner(signature).run(elements, data, callbacks, worker);
}

template class OperatorSweeps<float>;
template class OperatorSweeps<double>;

}  // namespace sumfact::detail::simd
