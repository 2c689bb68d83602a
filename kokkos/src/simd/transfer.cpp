#include "simd/transfer.hpp"

namespace sumfact::detail::simd {
namespace {

/// One pack's entries, into its tile if `T` is const and else out of it.
template <class T, Update update>
struct Transfer {
  using Scalar = std::remove_const_t<T>;

  static constexpr int width = lanes<Scalar>;
  static constexpr bool gathers = std::is_const_v<T>;

  Field<T> field;
  Scalar* tile;
  int length;

  SUMFACT_INLINE void run(int items, Cursor& cursor) const {
    if (items == width && field.item == 1) {
      copy_packs(cursor);
    } else if (items == width && field.entry == 1) {
      turn_squares<width>(0, cursor);
    } else {
      copy_scalars(items, cursor);
    }
  }

 private:
  /// `Rows` vectors, turned if they are several. Their rows are items in memory, and entries in the
  /// tile.
  template <int Rows, int Width>
  SUMFACT_INLINE void move(T* in_memory, Scalar* in_tile) const {
    Pack<Scalar, Width> rows[Rows];
    SUMFACT_UNROLL
    for (int r = 0; r < Rows; ++r) {
      rows[r] = load<Width>(gathers ? in_memory + r * field.item : in_tile + r * width);
    }
    transpose<Rows>(rows);
    SUMFACT_UNROLL
    for (int r = 0; r < Rows; ++r) {
      if constexpr (gathers) {
        store<update, Width>(rows[r], in_tile + r * width);
      } else {
        store<update, Width>(rows[r], in_memory + r * field.item);
      }
    }
  }

  /// LayoutLeft.
  SUMFACT_INLINE void copy_packs(Cursor& cursor) const {
    for (int first = 0; first < length; first += width) {
      for (int entry = first; entry < smaller(first + width, length); ++entry) {
        move<1, width>(field.data + entry * field.entry, tile + entry * width);
      }
      cursor.advance();
    }
  }

  /// LayoutRight. What is left of the rows takes smaller squares.
  template <int Side>
  SUMFACT_INLINE void turn_squares(int entry, Cursor& cursor) const {
    for (; entry + Side <= length; entry += Side) {
      SUMFACT_UNROLL
      for (int lane = 0; lane < width; lane += Side) {
        move<Side, Side>(field.data + lane * field.item + entry, tile + entry * width + lane);
      }
      cursor.advance();
    }
    if constexpr (Side > 1) {
      turn_squares<Side / 2>(entry, cursor);
    }
  }

  /// Any strides, and the last pack.
  SUMFACT_INLINE void copy_scalars(int items, Cursor& cursor) const {
    for (int entry = 0; entry < length; ++entry) {
      if constexpr (gathers) {
        store<update, width>(Pack<Scalar>{}, tile + entry * width);
      }
      for (int lane = 0; lane < items; ++lane) {
        move<1, 1>(field.data + lane * field.item + entry * field.entry,
                   tile + entry * width + lane);
      }
      cursor.advance();
    }
  }
};

template <Update update, class T, class Scalar>
void transfer(const Field<T> field, int items, const Slice<Scalar> slice, Cursor& shared_cursor) {
  constexpr int width = lanes<Scalar>;
  Cursor cursor = shared_cursor;
  for (int pack = 0; pack * width < items; ++pack) {
    auto* const tile = reinterpret_cast<Scalar*>(slice.data + pack * slice.pitch);
    Transfer<T, update>{field.from(0, pack * width), tile, slice.length}.run(
        smaller(width, items - pack * width), cursor);
  }
  shared_cursor.position = cursor.position;
}

}  // namespace

template <class Scalar>
void gather(const Field<const Scalar>& from, int items, const Slice<Scalar>& to, Cursor& cursor) {
  transfer<Update::overwrite>(from, items, to, cursor);
}

template <class Scalar>
void scatter(const Slice<Scalar>& from, const Field<Scalar>& to, int items, Update update,
             Cursor& cursor) {
  update == Update::add ? transfer<Update::add>(to, items, from, cursor)
                        : transfer<Update::overwrite>(to, items, from, cursor);
}

template void gather(const Field<const float>&, int, const Slice<float>&, Cursor&);
template void gather(const Field<const double>&, int, const Slice<double>&, Cursor&);
template void scatter(const Slice<float>&, const Field<float>&, int, Update, Cursor&);
template void scatter(const Slice<double>&, const Field<double>&, int, Update, Cursor&);

}  // namespace sumfact::detail::simd
