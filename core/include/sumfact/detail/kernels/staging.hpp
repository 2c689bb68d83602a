// Coalesced passes between users' arrays and a tile, for lines that would touch memory in short
// runs.
#pragma once

#include <sumfact/detail/kernels/tiling.hpp>

namespace sumfact::detail {

struct PlainStore {
  template <class Scalar>
  SUMFACT_INLINE void operator()(Scalar& target, Scalar value) const {
    target = value;
  }
};

/// One thread's share of a chunk in Order::entries: `Depth` entries, `threads` apart. All its loads
/// are issued before any is used, which is what keeps memory busy.
template <class Scalar, int Depth>
struct StagedEntries {
  int thread;
  int threads;
  int length;  ///< The entries of one direction of one item.
  int directions;
  Scalar values[Depth];

  template <class T>
  SUMFACT_INLINE void load(const ItemArray<T>& field, int items) {
    clear<Depth>(values);
    for_each_word(field, items, [&](int k, Scalar word) { values[k] = word; });
  }

  template <class Store = PlainStore>
  SUMFACT_INLINE void store(const ItemArray<Scalar>& field, int items, Update update,
                            Store put = {}) {
    if (update == Update::add) {
      StagedEntries old = *this;
      old.load(field, items);
      for_each(items, [&](int k, int) { values[k] += old.values[k]; });
    }
    for_each_word(field, items, [&](int k, Scalar& word) { put(word, values[k]); });
  }

  SUMFACT_INLINE void read(const Scalar* memory, Tile tile, int items) {
    clear<Depth>(values);
    for_each(items, [&](int k, int entry) { values[k] = memory[tile.offset(entry)]; });
  }

  SUMFACT_INLINE void write(Scalar* memory, Tile tile, int items) const {
    for_each(items, [&](int k, int entry) { memory[tile.offset(entry)] = values[k]; });
  }

 private:
  template <class Visit>
  SUMFACT_INLINE void for_each(int items, const Visit& visit) const {
    SUMFACT_UNROLL
    for (int k = 0; k < Depth; ++k) {
      if (thread < items * directions * length - k * threads) {
        visit(k, thread + k * threads);
      }
    }
  }

  template <class T, class Visit>
  SUMFACT_INLINE void for_each_word(const ItemArray<T>& field, int items,
                                    const Visit& visit) const {
    const Index direction = directions == 1 ? length : field.direction;
    const Index direction_gap = direction - length;
    const Index item_gap = field.item - directions * direction;
    T* const first = field.data + thread;
    if (direction_gap == 0 && item_gap == 0) {  // The usual case takes no arithmetic at all.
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
