// Where the partials of a chunk lie in shared memory, and where its lines lie in users' arrays.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// A partial in shared memory: its entries in their natural order, with a gap after every `block`.
struct Tile {
  int block;
  int pitch;  ///< A block and its gap.
  int size;

  SUMFACT_INLINE constexpr int offset(int entry) const {
    return entry + quotient(entry, block) * (pitch - block);
  }
};

/// The lines along one axis of a tile. Runs of `inner` lines start at adjacent words.
struct TileLines {
  int inner;
  int stride;  ///< From one run to the next.
  int step;    ///< Along a line.

  template <class Value>
  SUMFACT_INLINE Strided<Value*> line(Value* tile, int index) const {
    return {tile + modulo(index, inner) + quotient(index, inner) * stride, step};
  }
};

/// The lines along the first axis of a field of nodes, or the last axis of a field of points.
struct ArrayLines {
  Order order;
  int items;
  int lines;   ///< In an item.
  int stride;  ///< In entries, from one line to the next.
  int step;    ///< In entries, along a line.

  SUMFACT_INLINE constexpr int item(int index) const {
    return order == Order::entries ? quotient(index, lines) : modulo(index, items);
  }

  template <class T>
  SUMFACT_INLINE Strided<T*, Index> line(const ItemArray<T>& field, int index) const {
    const int within = order == Order::entries ? modulo(index, lines) : quotient(index, items);
    const Index entry = order == Order::entries ? 1 : field.entry;
    return {field.data + item(index) * field.item + (within * stride) * entry, step * entry};
  }
};

/// Whether a gradient, written a direction at a time, would fill sectors of memory in parts often
/// enough that it pays to gather it in shared memory first.
SUMFACT_INLINE constexpr bool has_short_rows(const Shape& shape) {
  return shape.longest_line() <= (shape.dim == 2 ? 7 : 5);
}

/// A chunk as one array: (x, y, z, item) in the order of entries, (item, x, y, z) in that of items.
/// Lines are numbered in the same order, so neighbouring threads touch neighbouring words.
struct Tiling {
  Shape shape;
  Order order;
  int items;
  int banks;       ///< The scalars that shared memory serves at once.
  int directions;  ///< The tile of points holds an item's directions one after another.

  SUMFACT_INLINE constexpr int lines(int axis) const { return items * shape.lines(axis); }

  SUMFACT_INLINE constexpr Tile tile(int partial) const {
    const int axis = larger(partial - 1, 0);
    const int copies = partial == shape.dim ? directions : 1;
    const int length = shape.extent(partial, axis) * copies;
    const int block = inner(axis) * length;
    const int pitch = padded(inner(axis), length);
    return {block, pitch, items * shape.size(partial) * copies / block * pitch};
  }

  /// The lines of a partial along one of the two axes that border it: `partial - 1` or `partial`.
  SUMFACT_INLINE constexpr TileLines tile_lines(int partial, int axis) const {
    const Tile t = tile(partial);
    if (partial == 0 || axis < partial) {
      return {inner(axis), t.pitch, inner(axis)};
    }
    return {t.block, shape.nodes[axis] * t.pitch, t.pitch};
  }

  SUMFACT_INLINE constexpr ArrayLines node_lines() const {
    return {order, items, shape.lines(0), shape.nodes[0], 1};
  }

  SUMFACT_INLINE constexpr ArrayLines point_lines() const {
    const int count = shape.lines(shape.dim - 1);
    return {order, items, count, 1, count};
  }

 private:
  SUMFACT_INLINE constexpr int inner(int axis) const {
    return (order == Order::items ? items : 1) * shape.size(axis, axis);
  }

  /// Runs of `run` threads start a pitch apart. They never share a bank if the pitch equals `run`
  /// modulo the banks. Where that wastes over a quarter, an odd multiple of `run` is as good for
  /// powers of two, which are the sizes that collide worst.
  SUMFACT_INLINE constexpr int padded(int run, int length) const {
    const int block = run * length;
    if (run >= banks) {
      return block;
    }
    const int aligned = run + round_up(block - run, banks);
    const bool power_of_two = (run & (run - 1)) == 0;
    return power_of_two || 4 * (aligned - block) > block ? run * (length | 1) : aligned;
  }
};

}  // namespace sumfact::detail
