// The slab and flat kernels. They load an element into the registers of its threads, run the
// mapping that the public device functions use, and store the result.
#pragma once

#include <sumfact/hip/detail/spread.hpp>

#include "basis/kernels/spec.hpp"

namespace sumfact::hip::detail {

/// One thread's part in a slab or flat kernel. Each item of the block's chunk has `item_threads`
/// consecutive threads, and as many scalars of the tile. `Kernel` gives the type `Scalar` and the
/// constants `shape` and `spec`.
template <class Kernel>
class Elementwise {
  using Scalar = typename Kernel::Scalar;

  static constexpr Spec spec = Kernel::spec;
  static constexpr Op op = spec.op;
  static constexpr Flow flow = flow_of(op);
  static constexpr int items = spec.items;
  static constexpr int across = spec.across();
  static constexpr int directions = spec.shape.directions(op);
  static constexpr int item_threads = spec.width();
  static constexpr int node_threads = spec.shape.size(0, across);
  static constexpr int point_threads = spec.shape.size(spec.shape.dim, across);

  using Direct = Spread<Scalar, Kernel, across>;
  using Nodes = Scalar[Direct::node_layers];
  using Points = Scalar[Direct::dim][Direct::point_layers];

 public:
  using Tables = DeviceTables<Scalar>;

  /// A block is rounded up to whole waves, so it may have threads beyond those of its last item.
  /// They count as surplus threads of that item, which reach its barriers but touch no memory.
  __device__ Elementwise(const Chunk<Scalar>& chunk, const Tables& tables, Scalar* tile)
      : chunk_(chunk),
        item_(smaller(quotient(static_cast<int>(threadIdx.x), item_threads), items - 1)),
        thread_(static_cast<int>(threadIdx.x) - item_ * item_threads),
        tables_(tables),
        exchange_{tile + item_ * item_threads, thread_} {}

  __device__ __forceinline__ void run() const {
    if constexpr (differentiates(op) && (spec.shape.collocated || spec.by_collocation)) {
      Points gradient;
      SpreadByCollocation<Scalar, Kernel, across> mapping{{tables_, exchange_}, gradient};
      load_input(mapping.values.partials[0], gradient);
      sweep_by_collocation<flow>(mapping);
      store_output(mapping.values.partials[0], gradient);
    } else {
      Direct mapping{tables_, exchange_};
      load_input(mapping.partials[0], mapping.points);
      sweep<op>(mapping);
      store_output(mapping.partials[0], mapping.points);
    }
  }

 private:
  __device__ __forceinline__ void load_input(Nodes& nodes, Points& points) const {
    if constexpr (flow == Flow::forward) {
      load<node_threads>(chunk_.in, nodes);
    } else {
      SUMFACT_UNROLL
      for (int d = 0; d < directions; ++d) {
        load<point_threads>(chunk_.in.along(d), points[d]);
      }
    }
  }

  __device__ __forceinline__ void store_output(Nodes& nodes, Points& points) const {
    if constexpr (flow == Flow::transposed) {
      store<node_threads>(chunk_.out, nodes);
    } else {
      SUMFACT_UNROLL
      for (int d = 0; d < directions; ++d) {
        store<point_threads>(chunk_.out.along(d), points[d]);
      }
    }
  }

  /// Calls `visit(slot, entry)` for this thread's entry in each layer of its item in the user's
  /// array. A layer has `Threads` entries. Threads beyond those, or beyond the items of a short
  /// chunk, visit nothing.
  template <int Threads, int Slots, class T, class Visit>
  __device__ __forceinline__ void for_each_entry(const ItemArray<T>& field,
                                                 const Visit& visit) const {
    if (item_ < chunk_.items && thread_ < Threads) {
      const Strided<T*, Index> column{field.data + item_ * field.item + thread_ * field.entry,
                                      Threads * field.entry};
      SUMFACT_UNROLL
      for (int slot = 0; slot < Slots; ++slot) {
        visit(slot, column[slot]);
      }
    }
  }

  template <int Threads, int Slots>
  __device__ __forceinline__ void load(const ItemArray<const Scalar>& field,
                                       Scalar (&values)[Slots]) const {
    clear<Slots>(values);
    for_each_entry<Threads, Slots>(field, [&](int slot, Scalar entry) { values[slot] = entry; });
  }

  template <int Threads, int Slots>
  __device__ __forceinline__ void store(const ItemArray<Scalar>& field,
                                        Scalar (&values)[Slots]) const {
    // All loads are issued before the first store, so that their latencies overlap.
    if (chunk_.update == Update::add) {
      for_each_entry<Threads, Slots>(field, [&](int slot, Scalar entry) { values[slot] += entry; });
    }
    for_each_entry<Threads, Slots>(field, [&](int slot, Scalar& entry) { entry = values[slot]; });
  }

  Chunk<Scalar> chunk_;
  int item_;
  int thread_;
  const Tables& tables_;
  Exchange<Scalar> exchange_;
};

}  // namespace sumfact::hip::detail
