// The verbs of a 3D tensor basis of any sizes, in a tile that need not hold a whole element.
//
// A team finds a *band* of the result, which is a few of its planes across the last axis. It
// contracts that axis first, straight from the user's array, and only for the rows of its band. The
// other two axes are then contracted in place. Each direction of a gradient is a product of three
// tables too, and takes its turn.
//
// The teams of one element each read all of its input, and all but the first find it in cache.
#pragma once

#include <sumfact/detail/kernels/any_line.hpp>
#include <sumfact/detail/kernels/batch.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The kernel is compiled for lines of up to this length, and for those of any. It takes the
/// registers of its longest.
inline constexpr int short_band_line = 16;

/// The sizes of one verb in one Order, which band_verbs.cpp works out.
struct BandPlan {
  /// A team has up to this many threads.
  static constexpr int most_threads = 256;

  Op op;
  Order order;
  bool symmetric;  ///< Whether the tables are. A band then has planes and their mirror images.

  Divisor in[max_dim];   ///< The entries of the input on each axis,
  Divisor out[max_dim];  ///< and those of the result.
  Divisor items;
  Divisor planes;  ///< Of a whole band.
  Divisor bands;
  int band_rows;  ///< The stored rows of the last axis's table that a band takes.
  int threads;

  // The tile's indices are (x, y, item, plane) in Order::entries, from the fastest on, and else
  // (item, x, y, plane).
  int strides[max_dim];
  int item_stride;

  /// Where B and G of each axis start among the tables.
  int tables[max_dim][2];

  SUMFACT_INLINE constexpr int scratch_size() const { return planes.value() * strides[2]; }
};

/// One thread's part of the kernel. It serves lines of up to `Longest` entries.
template <int Longest, TeamLike Team, class Scalar>
class Bands {
 public:
  SUMFACT_INLINE Bands(const Team& team, const BandPlan& plan, const Scalar* tables,
                       const Chunk<Scalar>& chunk, int band, Scalar* tile)
      : team_(team),
        plan_(plan),
        tables_(tables),
        chunk_(chunk),
        tile_(tile),
        first_row_(band * plan.band_rows),
        planes_(smaller(plan.planes.value(),
                        plan.out[2].value() - (plan.symmetric ? 2 : 1) * first_row_)) {}

  SUMFACT_INLINE void run() const {
    const bool forward = flow_of(plan_.op) == Flow::forward;
    const int terms = differentiates(plan_.op) ? max_dim : 1;
    SUMFACT_UNROLL_BY(1)
    for (int term = 0; term < terms; ++term) {
      const int derivative = terms == 1 ? -1 : term;
      if (term > 0) {
        team_.team_barrier();
      }
      contract_last_axis(chunk_.in.along(forward ? 0 : term), derivative == 2);
      team_.team_barrier();
      contract_in_place<0>(derivative == 0);
      team_.team_barrier();
      contract_in_place<1>(derivative == 1);
      team_.team_barrier();
      store(chunk_.out.along(forward ? term : 0),
            forward || term == 0 ? chunk_.update : Update::add);
    }
  }

 private:
  template <int Axis>
  SUMFACT_INLINE AnyTable<Scalar> table(bool differentiated) const {
    const Form form = !plan_.symmetric ? Form::general : differentiated ? Form::odd : Form::even;
    return {tables_ + (differentiated ? plan_.tables[Axis][1] : plan_.tables[Axis][0]),
            static_cast<unsigned char>(plan_.out[Axis].value()),
            static_cast<unsigned char>(plan_.in[Axis].value()), static_cast<unsigned char>(form)};
  }

  /// Calls `visit(item, inner, outer)` for each item and each pair of those two indices, in the
  /// plan's Order.
  template <class Visit>
  SUMFACT_INLINE void each_line(Divisor inners, Divisor outers, const Visit& visit) const {
    const bool by_entries = plan_.order == Order::entries;
    const Divisor first = by_entries ? inners : plan_.items;
    const Divisor second = by_entries ? outers : inners;
    const int count = inners.value() * outers.value() * plan_.items.value();
    SUMFACT_UNROLL_BY(1)
    for (int line = team_.team_rank(); line < count; line += team_.team_size()) {
      const Divisor::Result low = first.divide(line);
      const Divisor::Result high = second.divide(low.quotient);
      const int item = by_entries ? high.quotient : low.remainder;
      if (item < chunk_.items) {
        visit(item, by_entries ? low.remainder : high.remainder,
              by_entries ? high.remainder : high.quotient);
      }
    }
  }

  SUMFACT_INLINE Scalar* column(int item, int x, int y) const {
    return tile_ + item * plan_.item_stride + x * plan_.strides[0] + y * plan_.strides[1];
  }

  /// The rows of a band and their mirror images are a symmetric table by themselves.
  SUMFACT_INLINE void contract_last_axis(const ItemArray<const Scalar>& in,
                                         bool differentiated) const {
    AnyTable<Scalar> band = table<2>(differentiated);
    band.entries += first_row_ * 2 * band.pairs();
    band.rows = static_cast<unsigned char>(planes_);
    const int row = plan_.in[0].value();
    const Index step = row * plan_.in[1].value() * in.entry;
    band.template with_multiply<Longest>([&](const auto& multiply) {
      each_line(plan_.in[0], plan_.in[1], [&](int item, int x, int y) {
        multiply(Strided<const Scalar*, Index>{in.data + item * in.item + (y * row + x) * in.entry,
                                               step},
                 column(item, x, y), plan_.strides[2], Update::overwrite);
      });
    });
  }

  template <int Axis>
  SUMFACT_INLINE void contract_in_place(bool differentiated) const {
    const int step = plan_.strides[Axis];
    const AnyTable<Scalar> own = table<Axis>(differentiated);
    own.template with_multiply<Longest>([&](const auto& multiply) {
      each_line(Axis == 0 ? plan_.in[1] : plan_.out[0], plan_.planes,
                [&](int item, int other, int plane) {
                  Scalar* const line = column(item, 0, 0) + other * plan_.strides[1 - Axis] +
                                       plane * plan_.strides[2];
                  if (plane < planes_) {
                    multiply(Strided<const Scalar*>{line, step}, line, step, Update::overwrite);
                  }
                });
    });
  }

  SUMFACT_INLINE void store(const ItemArray<Scalar>& out, Update update) const {
    constexpr int burst = 4;  // The old values that a thread loads before it uses any.
    const int row = plan_.out[0].value();
    const Index step = row * plan_.out[1].value() * out.entry;
    const int low_planes = plan_.symmetric ? (planes_ + 1) / 2 : planes_;
    const int gap = plan_.out[2].value() - 2 * first_row_ - planes_;
    each_line(plan_.out[0], plan_.out[1], [&](int item, int x, int y) {
      const Scalar* const results = column(item, x, y);
      Scalar* const first =
          out.data + item * out.item + (y * row + x) * out.entry + first_row_ * step;
      const auto target = [&](int plane) -> Scalar& {
        return first[(plane + (plane < low_planes ? 0 : gap)) * step];
      };
      SUMFACT_UNROLL_BY(1)
      for (int plane = 0; plane < planes_; plane += burst) {
        Scalar old[burst];
        repeat<burst>([&](int k) {
          old[k] = update == Update::add && plane + k < planes_ ? target(plane + k) : -Scalar{};
        });
        repeat<burst>([&](int k) {
          if (plane + k < planes_) {
            target(plane + k) = old[k] + results[(plane + k) * plan_.strides[2]];
          }
        });
      }
    });
  }

  const Team& team_;
  const BandPlan& plan_;
  const Scalar* tables_;
  Chunk<Scalar> chunk_;
  Scalar* tile_;
  int first_row_;
  int planes_;  // Of this band.
};

/// One launch. The teams of a chunk follow each other, so that they run at the same time.
template <class Scalar>
struct BandWork {
  BandPlan plan;
  const Scalar* tables;
  Batch<Scalar> batch;
  int chunks;  ///< In each group.

  template <int Longest, TeamLike Team>
  SUMFACT_INLINE void run(const Team& team, int number, Scalar* tile) const {
    const auto [chunk, band] = plan.bands.divide(number);
    // Most batches have a single group, and the comparison spares them a division.
    const int group = chunk < chunks ? 0 : quotient(chunk, chunks);
    Bands<Longest, Team, Scalar>(team, plan, tables,
                                 batch.chunk(group, chunk - group * chunks, plan.items.value()),
                                 band, tile)
        .run();
  }
};

/// The teams of the most threads whose registers must fit an SM of NVIDIA's together.
template <int Longest>
inline constexpr int resident_band_teams = Longest <= short_band_line ? 4 : 2;

}  // namespace sumfact::detail
