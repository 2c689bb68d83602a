// Staging: a team copies a chunk between a user's array and a tile with coalesced accesses. Kernels
// do this where threads that loaded or stored their own lines would touch memory in short runs.
#pragma once

#include <sumfact/detail/kernels/tiling.hpp>

namespace sumfact::detail {

/// The default way for StagedEntries to store a scalar. A caller may pass another, such as a
/// non-temporal store.
struct PlainStore {
  template <class Scalar>
  SUMFACT_INLINE void operator()(Scalar& target, Scalar value) const {
    target = value;
  }
};

/// One thread's share of a chunk in Order::entries, held in registers on its way between a user's
/// array and a tile. The chunk's entries are numbered (item, direction, entry), and the thread
/// takes up to `Depth` of them, `threads` apart. It issues all its loads before it uses any, so
/// that their latencies overlap.
template <class Scalar, int Depth>
struct StagedEntries {
  int thread;  ///< The number of this thread's first entry.
  int threads;
  int length;  ///< The number of entries in one direction of one item.
  int directions;
  Scalar values[Depth];

  /// Fills the registers from the first `items` items of a user's array.
  template <class T>
  SUMFACT_INLINE void load(const ItemArray<T>& field, int items) {
    clear<Depth>(values);
    for_each_in_array(field, items, [&](int k, Scalar entry) { values[k] = entry; });
  }

  /// Writes or adds the registers to a user's array.
  template <class Store = PlainStore>
  SUMFACT_INLINE void store(const ItemArray<Scalar>& field, int items, Update update,
                            Store put = {}) {
    if (update == Update::add) {
      StagedEntries old = *this;
      old.load(field, items);
      for_each(items, [&](int k, int) { values[k] += old.values[k]; });
    }
    for_each_in_array(field, items, [&](int k, Scalar& entry) { put(entry, values[k]); });
  }

  /// Fills the registers from a tile that starts at `memory`.
  SUMFACT_INLINE void read(const Scalar* memory, Tile tile, int items) {
    clear<Depth>(values);
    for_each(items, [&](int k, int entry) { values[k] = memory[tile.offset(entry)]; });
  }

  /// Writes the registers to a tile that starts at `memory`.
  SUMFACT_INLINE void write(Scalar* memory, Tile tile, int items) const {
    for_each(items, [&](int k, int entry) { memory[tile.offset(entry)] = values[k]; });
  }

 private:
  /// Calls `visit(k, entry)` with the number of the entry that `values[k]` stands for, unless that
  /// lies past the last item.
  template <class Visit>
  SUMFACT_INLINE void for_each(int items, const Visit& visit) const {
    SUMFACT_UNROLL
    for (int k = 0; k < Depth; ++k) {
      if (thread < items * directions * length - k * threads) {
        visit(k, thread + k * threads);
      }
    }
  }

  /// As `for_each`, but passes a reference to the entry in a user's array, which may have gaps
  /// between its directions and between its items.
  template <class T, class Visit>
  SUMFACT_INLINE void for_each_in_array(const ItemArray<T>& field, int items,
                                        const Visit& visit) const {
    const Index direction = directions == 1 ? length : field.direction;
    const Index direction_gap = direction - length;
    const Index item_gap = field.item - directions * direction;
    T* const first = field.data + thread;
    if (direction_gap == 0 && item_gap == 0) {  // The usual, contiguous array needs no division.
      for_each(items, [&](int k, int) { visit(k, first[k * threads]); });
    } else {
      for_each(items, [&](int k, int entry) {
        visit(k, first[k * threads + quotient(entry, length) * direction_gap +
                       quotient(entry, directions * length) * item_gap]);
      });
    }
  }
};

}  // namespace sumfact::detail
