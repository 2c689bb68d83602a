// Moves entries between users' arrays and tiles, with vector loads and stores wherever either the
// items or the entries of an array are adjacent.
#include "simd/transfer.hpp"

#include <type_traits>

namespace sumfact::detail::simd {
namespace {

/// Moves `length` entries of one pack of items. It gathers them into the tile if `T` is const, and
/// otherwise scatters them from it.
template <class T, Update update>
struct Transfer {
  using Scalar = std::remove_const_t<T>;

  static constexpr int width = lanes<Scalar>;
  static constexpr bool gathers = std::is_const_v<T>;

  ItemArray<T> field;
  Scalar* tile;
  int length;

  /// For adjacent items, as in LayoutLeft. The array then holds whole packs, which are copied as
  /// they are.
  SUMFACT_INLINE void copy_packs() const {
    for (Index entry = 0; entry < length; ++entry) {
      copy<width>(field.data + entry * field.entry, tile + entry * width);
    }
  }

  /// For adjacent entries, as in LayoutRight. It transposes squares of `width` items by `width`
  /// entries, and covers the entries that remain with squares of half the side, a quarter, and so
  /// on.
  template <int Side = width>
  SUMFACT_INLINE void transpose_squares(Index entry = 0) const {
    for (; entry + Side <= length; entry += Side) {
      SUMFACT_UNROLL
      for (int lane = 0; lane < width; lane += Side) {
        transpose_square<Side>(field.data + lane * field.item + entry, tile + entry * width + lane);
      }
      if constexpr (Side < width) {
        entry += Side;
        break;
      }
    }
    if constexpr (Side > 1) {
      transpose_squares<Side / 2>(entry);
    }
  }

  /// For any strides, and for a last pack that is not full. It moves one scalar at a time, and a
  /// gather zeroes the lanes past `items`.
  void copy_scalars(int items) const {
    for (Index entry = 0; entry < length; ++entry) {
      if constexpr (gathers) {
        store<update, width>(Pack<Scalar>{}, tile + entry * width);
      }
      for (int lane = 0; lane < items; ++lane) {
        copy<1>(field.data + lane * field.item + entry * field.entry, tile + entry * width + lane);
      }
    }
  }

 private:
  template <int Width>
  SUMFACT_INLINE void copy(T* in_memory, Scalar* in_tile) const {
    if constexpr (gathers) {
      store<update, Width>(load<Width>(in_memory), in_tile);
    } else {
      store<update, Width>(load<Width>(in_tile), in_memory);
    }
  }

  /// Moves one square, whose rows are items in the user's array and entries in the tile.
  template <int Side>
  SUMFACT_INLINE void transpose_square(T* in_memory, Scalar* in_tile) const {
    if constexpr (gathers) {
      transpose_square<Side>(in_memory, field.item, in_tile, width);
    } else {
      transpose_square<Side>(in_tile, width, in_memory, field.item);
    }
  }

  template <int Side>
  SUMFACT_INLINE static void transpose_square(const Scalar* from, Index from_pitch, Scalar* to,
                                              Index to_pitch) {
    Pack<Scalar, Side> columns[Side];
    load_columns<Side>(from, from_pitch, columns);
    SUMFACT_UNROLL
    for (int c = 0; c < Side; ++c) {
      store<update, Side>(columns[c], to + c * to_pitch);
    }
  }
};

/// Runs a move on `items` items. The full packs take the fastest way that the strides allow, and
/// whatever is left goes one scalar at a time.
template <Update update, class T, class Scalar>
SUMFACT_INLINE void transfer(const Move& move, ItemArray<T> field, int items, Tiles<Scalar> tiles) {
  constexpr int width = lanes<Scalar>;
  field.data += move.direction * field.direction;
  Transfer<T, update> pack{field, reinterpret_cast<Scalar*>(tiles[move.tile] + move.offset),
                           move.length};
  const Index pitch = Index{move.pitch} * width;
  // Visits one pack after another while at least `least` items remain.
  const auto each_pack = [&](int least, const auto& visit) {
    for (; items >= least; items -= width) {
      visit();
      if (items > width) {
        pack.field.data += width * field.item;
        pack.tile += pitch;
      }
    }
  };
  if (field.item == 1) {
    each_pack(width, [&] { pack.copy_packs(); });
  } else if (field.entry == 1) {
    each_pack(width, [&] { pack.transpose_squares(); });
  }
  each_pack(1, [&] { Transfer<T, update>(pack).copy_scalars(smaller(width, items)); });
}

}  // namespace

template <class Scalar>
void gather(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles) {
  transfer<Update::overwrite>(move, chunk.in, chunk.items, tiles);
}

template <class Scalar>
void scatter(const Move& move, const Chunk<Scalar>& chunk, Tiles<Scalar> tiles) {
  chunk.update == Update::add ? transfer<Update::add>(move, chunk.out, chunk.items, tiles)
                              : transfer<Update::overwrite>(move, chunk.out, chunk.items, tiles);
}

template void gather(const Move&, const Chunk<float>&, Tiles<float>);
template void gather(const Move&, const Chunk<double>&, Tiles<double>);
template void scatter(const Move&, const Chunk<float>&, Tiles<float>);
template void scatter(const Move&, const Chunk<double>&, Tiles<double>);

}  // namespace sumfact::detail::simd
