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

/// Small elements are taken together until their tiles fill this much of the first level of cache,
/// which pays for the calls between the steps.
constexpr int operator_tile_bytes = 12 << 10;

template <class Scalar>
void run_products(const Recording<Scalar>& sweep, Tiles<Scalar> tiles, Cursor& cursor) {
  for (const auto& step : sweep.program.steps) {
    const auto& product = std::get<Product<Scalar>>(step);
    product.multiply(product, tiles, cursor);
  }
}

/// One operator on a few packs of elements at a time.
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

  int items() const { return packs_ * lanes<Scalar>; }

  std::size_t scratch_bytes() const {
    return vector_bytes * (tile_packs(packs_) + row_size()) + most_lines * sizeof(std::uintptr_t);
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
      // What the next physics needs arrives between the two, so a cache holds one chunk's data.
      const Index next = Index{first} + count;
      const Index end = smaller<Index>(next + items(), elements);
      const Index unknowns = callbacks.list_lines(next, end, {lines, most_lines});
      cursor = {lines, list_lines(data, next, lines, unknowns) * Cursor::whole_line / all_advances};
      to_nodes(first, count, callbacks, scratch, cursor);
    }
  }

 private:
  /// That a chunk fetches for the next: half of a second level of cache.
  static constexpr int most_lines = 8192;

  /// After the `count` that are there. Returns how many there are then.
  Index list_lines(const ElementData& data, Index first, std::uintptr_t* lines, Index count) const {
    for (const auto& [start, step, bytes] : std::span(data.arrays, data.count)) {
      const bool joined = step - bytes < cache_line_bytes;
      for (int k = 0; k < (joined ? 1 : items()); ++k) {
        const std::uintptr_t run = reinterpret_cast<std::uintptr_t>(start) + (first + k) * step;
        const Index length =
            smaller(divide_up<Index>(joined ? items() * step : bytes, cache_line_bytes),
                    most_lines - count);
        for (Index line = 0; line < length; ++line) {
          lines[count + line] = run + line * cache_line_bytes;
        }
        count += length;
      }
    }
    return count;
  }

  /// Those of a chunk. Only products advance: a core drops fetches that come in bursts.
  Index advances() const {
    return 1 + forward_.program.advances(packs_) * signature_.in.components +
           transposed_.program.advances(packs_) * signature_.out.components;
  }

  Index tile_packs(int packs) const {
    return Index{packs} * component_packs_ * signature_.components();
  }
  Index row_size() const { return Index{row_length} * signature_.components() * (1 + shape_.dim); }

  Tiles<Scalar> tiles_of(Pack<Scalar>* scratch, int component, int elements) const {
    return {scratch + Index{component} * component_packs_ * packs_,
            divide_up(elements, lanes<Scalar>)};
  }

  NodePacks<Scalar> nodes_of(int first, int elements, int c, Pack<Scalar>* tile) const {
    return {first, elements, c, shape_.num_nodes(), lanes<Scalar>, reinterpret_cast<Scalar*>(tile)};
  }

  void to_points(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                 Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.in.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      if (elements % lanes<Scalar> != 0) {  // Idle lanes must raise no floating-point exception.
        std::fill_n(tiles[forward_.node_tile], tiles.packs * shape_.num_nodes(), Pack<Scalar>{});
      }
      callbacks.gather(nodes_of(first, elements, c, tiles[forward_.node_tile]));
      run_products(forward_, tiles, cursor);
    }
  }

  void to_nodes(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.out.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      run_products(transposed_, tiles, cursor);
      callbacks.scatter(nodes_of(first, elements, c, tiles[transposed_.node_tile]));
    }
  }

  /// On the pack that follows `done` elements, turned into rows and back.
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
  int component_packs_;
  int packs_;
};

}  // namespace

template <class Scalar>
struct OperatorSweeps<Scalar>::Sweeps {
  Shape shape;
  Recording<Scalar> all[2][2][2];  ///< By Flow, and by whether there are values and gradients.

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
