// Users' arrays as kernels see them.
#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// A pointer with strides. An item is one component of one element, and its entries are its nodes
/// or points. Items come in groups where no single stride steps through them all.
template <class T>
struct ItemArray {
  T* data;
  Index group;
  Index item;
  Index direction;
  Index entry;

  SUMFACT_INLINE ItemArray from(Index first_group, Index first_item) const {
    return {data + first_group * group + first_item * item, group, item, direction, entry};
  }

  SUMFACT_INLINE ItemArray along(int d) const {
    return {data + d * direction, group, item, direction, entry};
  }
};

/// Which index neighbouring threads walk, so that their accesses to memory coalesce.
enum class Order {
  entries,  ///< The nodes or points of an item, which must be adjacent: LayoutRight.
  items,    ///< The items. Any strides are right, and those of LayoutLeft are fast.
};

inline constexpr Order orders[] = {Order::entries, Order::items};

/// The items that one block or team works on.
template <class Scalar>
struct Chunk {
  ItemArray<const Scalar> in;
  ItemArray<Scalar> out;
  int items;
  Update update;
};

/// The work of one apply.
template <class Scalar>
struct Batch {
  ItemArray<const Scalar> in;
  ItemArray<Scalar> out;
  Index groups;
  Index items;  ///< In each group.
  Update update;

  SUMFACT_INLINE Order order() const {
    return in.entry == 1 && out.entry == 1 ? Order::entries : Order::items;
  }

  /// The `index`th run of `size` items in a group. The last may be short.
  SUMFACT_INLINE Chunk<Scalar> chunk(Index group, Index index, int size) const {
    const Index first = index * size;
    return {in.from(group, first), out.from(group, first),
            static_cast<int>(smaller<Index>(size, items - first)), update};
  }
};

/// Calls `launch(part, chunks)` on parts of a batch, each with `chunks` chunks in every group, and
/// small enough for one grid. NVIDIA counts its rows in 16 bits.
template <class Scalar, class Launch>
void for_each_launch(const Batch<Scalar>& batch, Index chunk_size, Index blocks_per_chunk,
                     const Launch& launch) {
  const Index max_chunks = max_grid_blocks / blocks_per_chunk;
  constexpr Index max_rows = (Index{1} << 16) - 1;
  for (Index item = 0; item < batch.items; item += max_chunks * chunk_size) {
    const Index items = smaller(batch.items - item, max_chunks * chunk_size);
    const Index chunks = divide_up(items, chunk_size);
    const Index rows = smaller(max_rows, max_chunks / chunks);
    for (Index group = 0; group < batch.groups; group += rows) {
      launch(Batch<Scalar>{batch.in.from(group, item), batch.out.from(group, item),
                           smaller(batch.groups - group, rows), items, batch.update},
             static_cast<int>(chunks));
    }
  }
}

}  // namespace sumfact::detail
