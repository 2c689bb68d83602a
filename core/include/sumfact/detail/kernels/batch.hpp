// Users' arrays as the kernels for bases see them, and how the work of one apply is cut into
// launches and chunks.
#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/enums.hpp>

namespace sumfact::detail {

/// A user's array as a pointer with four strides, which count scalars.
///
/// An item is one component of one element, and its entries are its nodes or points. A gradient has
/// one set of entries for each direction. Where no single stride steps through all elements and
/// components, one of the two indices numbers groups, and the other the items within a group.
template <class T>
struct ItemArray {
  T* data;
  Index group;
  Index item;
  Index direction;
  Index entry;

  /// The part of the array that starts at this group and item.
  SUMFACT_INLINE ItemArray from(Index first_group, Index first_item) const {
    return {data + first_group * group + first_item * item, group, item, direction, entry};
  }

  /// The part of the array that starts at direction `d` of a gradient.
  SUMFACT_INLINE ItemArray along(int d) const {
    return {data + d * direction, group, item, direction, entry};
  }
};

/// Which index neighbouring threads walk, so that their accesses to memory coalesce.
enum class Order {
  entries,  ///< The nodes or points of an item. They must be adjacent, as in LayoutRight.
  items,    ///< The items. This is correct for any strides, and fast for LayoutLeft.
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

/// The work of one apply: its input, its output and the number of items.
template <class Scalar>
struct Batch {
  ItemArray<const Scalar> in;
  ItemArray<Scalar> out;
  Index groups;
  Index items;  ///< The number of items in each group.
  Update update;

  /// The order that the strides of both arrays allow.
  SUMFACT_INLINE Order order() const {
    return in.entry == 1 && out.entry == 1 ? Order::entries : Order::items;
  }

  /// Chunk number `index` of a group that is cut into chunks of `size` items. The last chunk of a
  /// group may be shorter.
  SUMFACT_INLINE Chunk<Scalar> chunk(Index group, Index index, int size) const {
    const Index first = index * size;
    return {in.from(group, first), out.from(group, first),
            static_cast<int>(smaller<Index>(size, items - first)), update};
  }
};

/// Splits a batch into parts that each fit one grid, and calls `launch(part, chunks)` on them. The
/// grid of a part has a row for each group, and `chunks` chunks in each row.
template <class Scalar, class Launch>
void for_each_launch(const Batch<Scalar>& batch, Index chunk_size, Index blocks_per_chunk,
                     const Launch& launch) {
  const Index max_chunks = max_grid_blocks / blocks_per_chunk;
  constexpr Index max_rows = (Index{1} << 16) - 1;  // NVIDIA counts a grid's rows in 16 bits.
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
