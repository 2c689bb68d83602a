// Where the partial results of a chunk lie in shared memory, padded against bank conflicts, and
// where the chunk's lines lie in users' arrays.
#pragma once

#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// The layout of a partial result in shared memory. Its entries are in their natural order, with
/// padding after every `block` of them.
struct Tile {
  int block;
  int pitch;  ///< The size of a block with its padding.
  int size;   ///< The size of the whole tile with its padding.

  SUMFACT_INLINE constexpr int offset(int entry) const {
    return entry + quotient(entry, block) * (pitch - block);
  }
};

/// Locates the lines along one axis of a tile. They come in runs of `inner` lines that start at
/// adjacent entries.
struct TileLines {
  int inner;
  int stride;  ///< The distance from one run to the next.
  int step;    ///< The distance between the entries of a line.

  template <class Value>
  SUMFACT_INLINE Strided<Value*> line(Value* tile, int index) const {
    return {tile + modulo(index, inner) + quotient(index, inner) * stride, step};
  }
};

/// Locates the lines of a chunk in a user's array: those along the first axis in an array of nodes,
/// or those along the last axis in an array of points.
struct ArrayLines {
  Order order;
  int items;   ///< The number of items in a full chunk.
  int lines;   ///< The number of lines in an item.
  int stride;  ///< The distance from one line of an item to the next, counted in entries.
  int step;    ///< The distance between the entries of a line, counted in entries.

  /// The item that line number `index` belongs to.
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

/// Whether an element is so small that its gradient should be collected in shared memory and stored
/// all at once. Stored one direction at a time, it would often fill only part of a memory sector.
SUMFACT_INLINE constexpr bool has_short_rows(const Shape& shape) {
  // The longest lines for which the detour through shared memory pays.
  constexpr int longest_in_2d = 7;
  constexpr int longest_in_3d = 5;
  return shape.longest_line() <= (shape.dim == 2 ? longest_in_2d : longest_in_3d);
}

/// Lays out the partial results of a chunk. Each is one array, whose indices from fastest to
/// slowest are (x, y, z, item) in Order::entries, and (item, x, y, z) in Order::items. Lines are
/// numbered in the same order, so that neighbouring threads touch neighbouring entries.
struct Tiling {
  Shape shape;
  Order order;
  int items;
  int banks;       ///< The number of scalars that shared memory serves in one cycle.
  int directions;  ///< The directions of an item, which the tile of points holds one after another.

  /// The number of lines along an axis in the whole chunk.
  SUMFACT_INLINE constexpr int lines(int axis) const { return items * shape.lines(axis); }

  /// The layout of a partial result. A block spans the axes up to the last one that holds points,
  /// or axis 0 if none does.
  SUMFACT_INLINE constexpr Tile tile(int partial) const {
    const int axis = larger(partial - 1, 0);
    const int copies = partial == shape.dim ? directions : 1;
    const int length = shape.extent(partial, axis) * copies;
    const int block = inner(axis) * length;
    const int pitch = padded(inner(axis), length);
    return {block, pitch, items * shape.size(partial) * copies / block * pitch};
  }

  /// The lines of a partial result along one of the two axes whose contractions read or write it:
  /// `partial - 1` or `partial`.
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
  /// The number of entries spanned by the indices that run faster than `axis`, when it is
  /// contracted.
  SUMFACT_INLINE constexpr int inner(int axis) const {
    return (order == Order::items ? items : 1) * shape.size(axis, axis);
  }

  /// The pitch of a block of `run` interleaved lines with `length` entries each.
  ///
  /// Groups of `run` threads access adjacent entries, and the groups start a pitch apart. So they
  /// never share a bank if the pitch equals `run` modulo the number of banks. Where `run` is a
  /// power of two, which collides worst without padding, an odd multiple of `run` is as good. That
  /// also serves as the fallback where the exact padding would waste too much space.
  SUMFACT_INLINE constexpr int padded(int run, int length) const {
    const int block = run * length;
    if (run >= banks) {
      return block;
    }
    const int aligned = run + round_up(block - run, banks);
    const bool power_of_two = (run & (run - 1)) == 0;
    constexpr int entries_per_padding = 4;  // The exact padding may add a quarter to a block.
    return power_of_two || entries_per_padding * (aligned - block) > block ? run * (length | 1)
                                                                           : aligned;
  }
};

}  // namespace sumfact::detail
