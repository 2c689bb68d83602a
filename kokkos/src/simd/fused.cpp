// Each component has a room of slots, and each slot has space for the largest level. At the points,
// slot 0 holds the values and slot 1 + d the derivatives along d, as Physics numbers its parts.
#include "simd/fused.hpp"

#include <algorithm>
#include <span>

#include <sumfact/detail/message.hpp>

#include "simd/products.hpp"
#include "simd/transfer.hpp"

namespace sumfact::detail::simd {
namespace {

/// The products between the nodes and what one side of the physics holds.
template <class Scalar>
struct Sweep {
  std::vector<Product<Scalar>> products;
  int nodes = 0;  ///< The tile.
  int slots = 1;

  void run(Tiles<Scalar> tiles, Cursor& cursor) const {
    for (const Product<Scalar>& product : products) {
      product.multiply(product, tiles, cursor);
    }
  }
};

/// Lists the products of the forward flow. The transposed flow has the same ones in reverse.
template <class Scalar>
class Planner {
 public:
  explicit Planner(const TensorTables<Scalar>& tables)
      : shape_(tables.shape()), axes_(tables.axes()), at_points_(collocated_axes(axes_)) {
    for (int axis = 0; axis < shape_.dim; ++axis) {
      for (const Flow flow : {Flow::forward, Flow::transposed}) {
        for (const Factor factor : {Factor::interp, Factor::grad}) {
          const bool by_d = factor == Factor::grad && !at_points_.empty();
          products_[axis][index_of(flow)][index_of(factor)] =
              by_d ? product_of<Scalar>(at_points_[axis], factor, flow,
                                        shape_.num_points() / shape_.points[axis],
                                        shape_.size(axis, axis))
                   : product_of<Scalar>(axes_[axis], factor, flow, shape_.lines(axis),
                                        shape_.size(axis, axis));
        }
      }
    }
  }

  Sweep<Scalar> plan(Flow flow, bool values, bool gradients) const {
    std::vector<Link> links;
    const int nodes = gradients && at_points_.empty() ? directly(links, values)
                                                      : through_points(links, gradients);
    Sweep<Scalar> sweep{{}, nodes * shape_.largest_size()};
    unsigned holding = (values ? 1 : 0) | (gradients ? (2U << shape_.dim) - 2 : 0);
    if (flow == Flow::transposed) {
      std::reverse(links.begin(), links.end());
    }
    for (Link link : links) {
      Product<Scalar> product = products_[link.axis][index_of(flow)][index_of(link.factor)];
      if (flow == Flow::transposed) {
        // What several products read, their transposes add to.
        std::swap(link.from, link.to);
        product.update = (holding >> link.to & 1U) != 0 ? Update::add : Update::overwrite;
        holding = (holding & ~(1U << link.from)) | 1U << link.to;
      }
      product.from = link.from * shape_.largest_size();
      product.to = link.to * shape_.largest_size();
      sweep.products.push_back(product);
      sweep.slots = std::max({sweep.slots, link.from + 1, link.to + 1});
    }
    return sweep;
  }

 private:
  struct Link {
    int axis;
    Factor factor;
    int from;
    int to;
  };

  /// The axes along which something is to be done, with G along `direction`.
  std::vector<Link> chain(int direction) const {
    std::vector<Link> links;
    for (int axis = 0; axis < shape_.dim; ++axis) {
      const Factor factor = axis == direction ? Factor::grad : Factor::interp;
      if (products_[axis][0][index_of(factor)].multiply != nullptr) {
        links.push_back({axis, factor, 0, 0});
      }
    }
    return links;
  }

  // Both routes return the slot of the nodes.

  /// B to and fro between slots 0 and 1, and then D.
  int through_points(std::vector<Link>& links, bool gradients) const {
    links = chain(-1);
    const int nodes = static_cast<int>(links.size()) % 2;
    int slot = nodes;
    for (Link& link : links) {
      link.from = slot;
      link.to = slot = 1 - slot;
    }
    for (int d = 0; gradients && d < shape_.dim; ++d) {
      links.push_back({d, Factor::grad, 0, 1 + d});
    }
    return nodes;
  }

  /// Each part from the nodes, by way of two spare slots.
  int directly(std::vector<Link>& links, bool values) const {
    const int nodes = shape_.dim + 1;
    for (int part = values ? 0 : 1; part <= shape_.dim; ++part) {
      int slot = nodes;
      for (const Link& link : chain(part - 1)) {
        links.push_back({link.axis, link.factor, slot, slot + 1});
        ++slot;
      }
      links.back().to = part;
    }
    return nodes;
  }

  const Shape& shape_;
  const std::vector<Basis1D>& axes_;
  std::vector<Basis1D> at_points_;
  Product<Scalar> products_[max_dim][2][2];  // By axis, Flow and Factor.
};

/// One operator on a few packs of elements at a time.
template <class Scalar>
class Runner {
  static constexpr int row_length = PointRows<Scalar>::row_length;

 public:
  Runner(const Shape& shape, const Signature& signature, const Sweep<Scalar>& forward,
         const Sweep<Scalar>& transposed)
      : shape_(shape),
        signature_(signature),
        forward_(forward),
        transposed_(transposed),
        slot_(shape.largest_size()),
        room_(larger(forward.slots, transposed.slots) * slot_),
        // Small elements fill a part of the first level of cache, which pays for the calls.
        packs_(static_cast<int>(larger<Index>(1, (12 << 10) / vector_bytes / tile_packs(1)))) {}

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
    Index count = 1;
    for (const Product<Scalar>& product : forward_.products) {
      count += product.advances(packs_) * signature_.in.components;
    }
    for (const Product<Scalar>& product : transposed_.products) {
      count += product.advances(packs_) * signature_.out.components;
    }
    return count;
  }

  Index tile_packs(int packs) const { return Index{packs} * room_ * signature_.components(); }
  Index row_size() const { return Index{row_length} * signature_.components() * (1 + shape_.dim); }

  Tiles<Scalar> tiles_of(Pack<Scalar>* scratch, int component, int elements) const {
    return {scratch + Index{component} * room_ * packs_, divide_up(elements, lanes<Scalar>)};
  }

  NodePacks<Scalar> nodes_of(int first, int elements, int c, Pack<Scalar>* tile) const {
    return {first, elements, c, shape_.num_nodes(), lanes<Scalar>, reinterpret_cast<Scalar*>(tile)};
  }

  void to_points(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                 Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.in.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      if (elements % lanes<Scalar> != 0) {  // Idle lanes must raise no floating-point exception.
        std::fill_n(tiles[forward_.nodes], tiles.packs * shape_.num_nodes(), Pack<Scalar>{});
      }
      callbacks.gather(nodes_of(first, elements, c, tiles[forward_.nodes]));
      forward_.run(tiles, cursor);
    }
  }

  void to_nodes(int first, int elements, const PackCallbacks<Scalar>& callbacks,
                Pack<Scalar>* scratch, Cursor& cursor) const {
    for (int c = 0; c < signature_.out.components; ++c) {
      const Tiles<Scalar> tiles = tiles_of(scratch, c, elements);
      transposed_.run(tiles, cursor);
      callbacks.scatter(nodes_of(first, elements, c, tiles[transposed_.nodes]));
    }
  }

  /// On the pack that follows `done` elements, turned into rows and back.
  void apply_physics(int first, int elements, int done, const PackCallbacks<Scalar>& callbacks,
                     Pack<Scalar>* scratch) const {
    const int points = shape_.num_points();
    PointRows<Scalar> rows{first + done, smaller(lanes<Scalar>, elements - done), 0, 0,
                           reinterpret_cast<Scalar*>(scratch + tile_packs(packs_))};
    const auto turn = [&](const Quantities& side, auto transfer) {
      for (int c = 0; c < side.components; ++c) {
        Scalar* const row = rows.data + c * (1 + shape_.dim) * row_length;
        const Chunk<Scalar> chunk{{row, 0, row_size(), row_length, 1},
                                  {row, 0, row_size(), row_length, 1},
                                  rows.elements,
                                  Update::overwrite};
        for (int part = side.values ? 0 : 1; part <= (side.gradients ? shape_.dim : 0); ++part) {
          transfer(Move{part, rows.points, part * slot_,
                        done / lanes<Scalar> * points + rows.first_point, points},
                   chunk, tiles_of(scratch, c, elements));
        }
      }
    };
    for (; rows.first_point < points; rows.first_point += row_length) {
      rows.points = smaller(row_length, points - rows.first_point);
      turn(signature_.in, scatter<Scalar>);
      callbacks.apply_physics(rows);
      turn(signature_.out, gather<Scalar>);
    }
  }

  const Shape& shape_;
  Signature signature_;
  const Sweep<Scalar>& forward_;
  const Sweep<Scalar>& transposed_;
  int slot_;
  int room_;
  int packs_;
};

}  // namespace

template <class Scalar>
struct FusedSweeps<Scalar>::Sweeps {
  Shape shape;
  Sweep<Scalar> all[2][2][2];  ///< By Flow, and by whether there are values and gradients.

  Runner<Scalar> runner(const Signature& signature) const {
    return {shape, signature, all[0][signature.in.values][signature.in.gradients],
            all[1][signature.out.values][signature.out.gradients]};
  }
};

template <class Scalar>
FusedSweeps<Scalar>::FusedSweeps(const TensorTables<Scalar>& tables) {
  const Planner<Scalar> planner(tables);
  Sweeps sweeps{tables.shape(), {}};
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const auto& [values, gradients] : {std::pair{true, false}, {false, true}, {true, true}}) {
      sweeps.all[index_of(flow)][values][gradients] = planner.plan(flow, values, gradients);
    }
  }
  sweeps_ = std::make_shared<const Sweeps>(std::move(sweeps));
}

template <class Scalar>
std::size_t FusedSweeps<Scalar>::scratch_bytes(const Signature& signature) const {
  return sweeps_->runner(signature).scratch_bytes();
}

template <class Scalar>
std::string FusedSweeps<Scalar>::describe(const Signature& signature) const {
  return text(sweeps_->runner(signature).items(), " elements in packs of ", lanes<Scalar>);
}

template <class Scalar>
void FusedSweeps<Scalar>::run(const Signature& signature, int elements, const ElementData& data,
                              const PackCallbacks<Scalar>& callbacks, const Worker& worker) const {
  sweeps_->runner(signature).run(elements, data, callbacks, worker);
}

template class FusedSweeps<float>;
template class FusedSweeps<double>;

}  // namespace sumfact::detail::simd
