// An operator on a host. The recorded sweeps run on packs of elements, and call back for the
// gather, the physics and the scatter.
#include <sumfact/detail/simd/operator.hpp>

#include <algorithm>
#include <span>

#include <sumfact/detail/message.hpp>

#include "simd/recorder.hpp"
#include "simd/transfer.hpp"

namespace sumfact::detail::simd {

template <class Scalar>
struct FieldSweeps {
  /// Indexed by Flow, and by the bits of the Derivatives.
  Recording<Scalar> all[2][1 << Derivatives::most_parts];
};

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
/// The worker's scratch memory holds, in this order: the tiles of each component of each field, the
/// rows of points that the physics works on, and the list of addresses to prefetch.
template <class Scalar>
class OperatorRunner {
  static constexpr int row_length = PointRows<Scalar>::row_length;

 public:
  explicit OperatorRunner(const OperatorForm<Scalar>& form)
      : form_(form),
        maps_(form.maps()),
        signature_(form.signature),
        planes_(signature_.planes_with_direct()) {
    int together = 1;
    for (int k = 0; k < larger(signature_.in.count, signature_.out.count); ++k) {
      const bool has_input = k < signature_.in.count;
      const bool has_output = k < signature_.out.count;
      if (has_input) {
        in_[k] = field_of(Flow::forward, k);
      }
      if (has_output) {
        out_[k] = field_of(Flow::transposed, k);
      }
      // On one basis an output takes the tiles of its input, which halves the cache that they need.
      if (has_input && has_output && &form.in(k) == &form.out(k)) {
        place({&in_[k], &out_[k]});
      } else {
        place({has_input ? &in_[k] : nullptr});
        place({has_output ? &out_[k] : nullptr});
      }
      together = larger(together, (has_output ? out_ : in_)[k].sweep->program.together);
    }
    const Index fitting = operator_tile_bytes / vector_bytes / tile_packs_;
    packs_ = round_up(static_cast<int>(larger<Index>(1, fitting)), together);
    pace_prefetches();
  }

  /// The number of elements in a chunk.
  int items() const { return packs_ * lanes<Scalar>; }

  std::size_t scratch_bytes() const {
    return vector_bytes * (packs_ * tile_packs_ + row_size()) +
           most_cache_lines * sizeof(std::uintptr_t);
  }

  void run(const PackAccess<Scalar>& unknowns, const RowPhysics<Scalar>& physics,
           std::span<const DirectTarget<Scalar>> direct, const Worker& worker) const {
    auto* const scratch = static_cast<Pack<Scalar>*>(worker.scratch);
    auto* const lines =
        reinterpret_cast<std::uintptr_t*>(scratch + packs_ * tile_packs_ + row_size());
    const Index chunks = divide_up<Index>(form_.elements, items());
    Cursor cursor;
    for (Index k = worker.first(chunks); k < worker.end(chunks); ++k) {
      const auto first = static_cast<int>(k * items());
      const int count = smaller(items(), form_.elements - first);
      to_points(first, count, unknowns, scratch, cursor);
      // List what the next chunk needs: its unknowns, and then the physics' data. That is
      // prefetched from now until the end of the next chunk's forward sweep.
      const Index next = Index{first} + count;
      const Index end = smaller<Index>(next + items(), form_.elements);
      const Index listed = unknowns.list_lines(next, end, {lines, most_cache_lines});
      cursor = {lines,
                list_lines(form_.data, next, lines, listed) * Cursor::whole_line / advances_};
      for (int done = 0; done < count; done += lanes<Scalar>) {
        apply_physics(first, count, done, scratch, cursor, [&](const PointRows<Scalar>& rows) {
          physics.apply_to_rows(rows, maps_);
          if (!direct.empty()) {
            write_direct_rows(direct, signature_, rows, maps_, worker.index);
          }
        });
      }
      to_nodes(first, count, unknowns, scratch, cursor);
    }
  }

 private:
  /// The most cache lines that are prefetched for one chunk. They make 512 KB, which is meant to be
  /// half of a core's second level of cache.
  static constexpr int most_cache_lines = 8192;

  /// An input or an output. Its tiles are measured in packs, for one pack of elements.
  struct Field {
    const Recording<Scalar>* sweep;
    Quantities quantities;
    int parts;
    int nodes;
    int first_plane;
    Index first_tile;
    int component_packs;
  };

  Field field_of(Flow flow, int k) const {
    const FieldSet& side = signature_.side(flow);
    const OperatorBasis<Scalar>& basis = flow == Flow::forward ? form_.in(k) : form_.out(k);
    return {&basis.sweeps->all[index_of(flow)][side.fields[k].derivatives.bits],
            side.fields[k],
            side.fields[k].parts(),
            basis.sizes.nodes,
            side.first_plane(k),
            0,
            0};
  }

  /// Gives these fields the same tiles, after all others. A null pointer stands for no field.
  void place(std::initializer_list<Field*> fields) {
    if (*fields.begin() == nullptr) {
      return;
    }
    int packs = 0;
    int components = 0;
    for (const Field* const field : fields) {
      packs = larger(packs, field->sweep->program.tile_packs);
      components = larger(components, field->quantities.components);
    }
    for (Field* const field : fields) {
      field->first_tile = tile_packs_;
      field->component_packs = packs;
    }
    tile_packs_ += Index{packs} * components;
  }

  std::span<const Field> inputs() const { return std::span(in_).first(signature_.in.count); }
  std::span<const Field> outputs() const { return std::span(out_).first(signature_.out.count); }

  /// Appends the cache lines that `data` has for the chunk that starts at element `first` to the
  /// `count` addresses that are already in `lines`. Returns the new count. The last chunk's
  /// addresses may lie past the end of an array, which is harmless in a prefetch.
  Index list_lines(const ElementData& data, Index first, std::uintptr_t* lines, Index count) const {
    for (const auto& [start, step, bytes] : std::span(data.arrays, data.count)) {
      // Consecutive elements that lie less than a cache line apart are listed as a single run.
      const bool joined = form_.subset == nullptr && step - bytes < cache_line_bytes;
      for (int k = 0; k < smaller<Index>(joined ? 1 : items(), form_.elements - first); ++k) {
        const Index element = form_.subset == nullptr ? first + k : form_.subset[first + k];
        const std::uintptr_t run = reinterpret_cast<std::uintptr_t>(start) + element * step;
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

  /// A core drops prefetches that come in long bursts, so the products advance the cursor a little
  /// after each line. Memory would then idle during the physics. So a quarter of all advances are
  /// made there, in a short burst before each transposition of a row.
  void pace_prefetches() {
    Index in_products = 0;
    for (const auto side : {inputs(), outputs()}) {
      for (const Field& field : side) {
        in_products += field.sweep->program.advances(packs_) * field.quantities.components;
      }
    }
    const Index bursts = Index{packs_} * divide_up(form_.points(), row_length) *
                         (signature_.in.planes() + signature_.out.planes());
    burst_ = larger<Index>(1, in_products / 3 / bursts);
    advances_ = in_products + bursts * burst_;
  }

  /// The number of scalars in the rows of one element. The rows hold one pack of elements, so this
  /// is also their whole size in packs.
  Index row_size() const { return Index{row_length} * planes_; }

  /// The tiles of one component, for a chunk of `elements` elements.
  Tiles<Scalar> tiles_of(Pack<Scalar>* scratch, const Field& field, int c, int elements) const {
    return {scratch + (field.first_tile + Index{c} * field.component_packs) * packs_,
            divide_up(elements, lanes<Scalar>)};
  }

  static NodePacks<Scalar> nodes_of(const Field& field, int first, int elements, int c,
                                    Tiles<Scalar> tiles) {
    return {first,       elements,      c,
            field.nodes, lanes<Scalar>, reinterpret_cast<Scalar*>(tiles[field.sweep->node_tile])};
  }

  /// Gathers each component of each input, and runs the forward sweep on it.
  void to_points(int first, int elements, const PackAccess<Scalar>& unknowns, Pack<Scalar>* scratch,
                 Cursor& cursor) const {
    for (int k = 0; k < signature_.in.count; ++k) {
      const Field& field = in_[k];
      for (int c = 0; c < field.quantities.components; ++c) {
        const Tiles<Scalar> tiles = tiles_of(scratch, field, c, elements);
        // The gather leaves the lanes past the last element alone. They are zeroed, since whatever
        // they held could raise a floating-point exception.
        if (elements % lanes<Scalar> != 0) {
          std::fill_n(tiles[field.sweep->node_tile], tiles.packs * field.nodes, Pack<Scalar>{});
        }
        unknowns.gather(k, nodes_of(field, first, elements, c, tiles));
        run_products(*field.sweep, tiles, cursor);
      }
    }
  }

  /// Runs the transposed sweep on each component of each output, and scatters it.
  void to_nodes(int first, int elements, const PackAccess<Scalar>& unknowns, Pack<Scalar>* scratch,
                Cursor& cursor) const {
    for (int k = 0; k < signature_.out.count; ++k) {
      const Field& field = out_[k];
      for (int c = 0; c < field.quantities.components; ++c) {
        const Tiles<Scalar> tiles = tiles_of(scratch, field, c, elements);
        run_products(*field.sweep, tiles, cursor);
        unknowns.scatter(k, nodes_of(field, first, elements, c, tiles));
      }
    }
  }

  /// Applies the physics to the pack of elements that starts `done` elements into the chunk. The
  /// sweeps are vectorized over elements, but the physics over points. So the tiles are transposed
  /// into rows of up to `row_length` points, and the results are transposed back. The rows play the
  /// part of a user's array for `scatter` and `gather` of transfer.hpp.
  template <class Call>
  void apply_physics(int first, int elements, int done, Pack<Scalar>* scratch, Cursor& cursor,
                     const Call& call) const {
    const int dim = signature_.dim;
    const int points = form_.points();
    PointRows<Scalar> rows{first + done, smaller(lanes<Scalar>, elements - done), 0, 0,
                           reinterpret_cast<Scalar*>(scratch + packs_ * tile_packs_)};
    const auto transpose = [&](const Field& field, int c, auto transfer) {
      Scalar* const row = rows.data + field.first_plane * row_length;
      const Chunk<Scalar> chunk{{row, 0, row_size(), row_length, 1},
                                {row, 0, row_size(), row_length, 1},
                                rows.elements,
                                Update::overwrite};
      for (int k = 0; k < field.parts; ++k) {
        const int part = field.quantities.derivatives.first() + k;
        const bool joined = field.sweep->joins_directions && part > 0;
        const int pitch = joined ? dim * points : points;
        const int offset = done / lanes<Scalar> * pitch + (joined ? (part - 1) * points : 0) +
                           static_cast<int>(rows.first_point);
        cursor.advance(burst_);
        transfer(
            Move{c * field.parts + k, rows.points, field.sweep->point_tiles[part], offset, pitch},
            chunk, tiles_of(scratch, field, c, elements));
      }
    };
    const auto transpose_all = [&](std::span<const Field> side, auto transfer) {
      for (const Field& field : side) {
        for (int c = 0; c < field.quantities.components; ++c) {
          transpose(field, c, transfer);
        }
      }
    };
    for (; rows.first_point < points; rows.first_point += row_length) {
      rows.points = smaller(row_length, points - static_cast<int>(rows.first_point));
      transpose_all(inputs(), scatter<Scalar>);
      call(rows);
      transpose_all(outputs(), gather<Scalar>);
    }
  }

  const OperatorForm<Scalar>& form_;
  Maps<Scalar> maps_;
  const Signature& signature_;
  int planes_;
  std::array<Field, most_fields> in_;
  std::array<Field, most_fields> out_;
  Index tile_packs_ = 0;  // The size of all tiles, for one pack of elements.
  int packs_ = 1;         // The number of packs of elements in a chunk.
  Index advances_ = 1;    // Of the cursor, for each chunk.
  Index burst_ = 1;       // In advances.
};

/// `record(flow, derivatives)` gives the sweep of one component.
template <class Scalar, class Record>
std::shared_ptr<const FieldSweeps<Scalar>> record_each_kind(int dim, const Record& record) {
  auto sweeps = std::make_shared<FieldSweeps<Scalar>>();
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    for (const auto wanted :
         {Derivatives::value(), Derivatives::gradient(dim), Derivatives::all(dim)}) {
      sweeps->all[index_of(flow)][wanted.bits] = record(flow, wanted);
    }
  }
  return sweeps;
}

}  // namespace

template <class Scalar>
std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const TensorTables<Scalar>& tables) {
  return record_each_kind<Scalar>(tables.shape().dim, [&](Flow flow, Derivatives wanted) {
    return record_sweep(tables, flow, wanted, Purpose::fused);
  });
}

template <class Scalar>
std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const DenseTables<Scalar>& tables) {
  return record_each_kind<Scalar>(tables.sizes().dim, [&](Flow flow, Derivatives wanted) {
    return record_sweep(tables, flow, wanted);
  });
}

template <class Scalar>
std::size_t scratch_bytes(const OperatorForm<Scalar>& form) {
  return OperatorRunner<Scalar>(form).scratch_bytes();
}

template <class Scalar>
std::string describe(const OperatorForm<Scalar>& form) {
  return text("up to ", OperatorRunner<Scalar>(form).items(), " elements at a time, in packs of ",
              lanes<Scalar>);
}

template <class Scalar>
void run(const OperatorForm<Scalar>& form, const PackAccess<Scalar>& unknowns,
         const RowPhysics<Scalar>& physics, std::span<const DirectTarget<Scalar>> direct,
         const Worker& worker) {
  OperatorRunner<Scalar>(form).run(unknowns, physics, direct, worker);
}

#define SUMFACT_INSTANTIATE(Scalar)                                                               \
  template std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const TensorTables<Scalar>&); \
  template std::shared_ptr<const FieldSweeps<Scalar>> record_sweeps(const DenseTables<Scalar>&);  \
  template std::size_t scratch_bytes(const OperatorForm<Scalar>&);                                \
  template std::string describe(const OperatorForm<Scalar>&);                                     \
  template void run(const OperatorForm<Scalar>&, const PackAccess<Scalar>&,                       \
                    const RowPhysics<Scalar>&, std::span<const DirectTarget<Scalar>>,             \
                    const Worker&);
SUMFACT_INSTANTIATE(float)
SUMFACT_INSTANTIATE(double)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail::simd
