// The tiles of a team that runs a verb on a chunk of items. The partial results lie in scratch
// memory. The nodes and the points are the user's arrays, unless the plan stages them there too.
#pragma once

#include <sumfact/detail/kernels/staging.hpp>
#include <sumfact/detail/kernels/team_sweep.hpp>

#include "basis/team_sizes.hpp"

namespace sumfact::detail {

/// `Sizes` is FixedSizes or RunTimeSizes.
template <class Sizes, TeamLike Team>
class ChunkTiles {
  using Scalar = typename Sizes::Scalar;
  using Sweep = TeamSweep<Team, ChunkTiles>;

 public:
  static constexpr int dim = Sizes::dim;

  SUMFACT_INLINE ChunkTiles(const Team& team, const Sizes& sizes, const Chunk<Scalar>& chunk,
                            Scalar* scratch)
      : team_(team),
        sizes_(sizes),
        chunk_(chunk),
        scratch_(scratch),
        rank_(opaque_rank<Sizes::most_threads>(team.team_rank())) {}

  /// Runs the whole verb.
  SUMFACT_INLINE void run() const {
    constexpr bool forward = flow_of(Sizes::op) == Flow::forward;
    Sweep mapping(team_, *this, chunk_.update);
    load<(forward ? 0 : dim)>(mapping);
    sweep<Sizes::op>(mapping);
    store<(forward ? dim : 0)>(mapping);
  }

  // What follows is for TeamSweep.

  template <class Step>
  SUMFACT_INLINE TileSet read_by() const {
    return side_of<Step::from, Step>(sizes_.template pass<Step::axis>()).tiles;
  }

  template <class Step>
  SUMFACT_INLINE TileSet written_by() const {
    return side_of<Step::to, Step>(sizes_.template pass<Step::axis>()).tiles;
  }

  template <class Step>
  SUMFACT_INLINE bool ends_in_output() const {
    return written_by<Step>() == 0;
  }

  template <class Step>
  SUMFACT_INLINE void multiply_lines(Update update) const {
    const Pass& pass = sizes_.template pass<Step::axis>();
    for_each(sizes_.items() * pass.numbering.lines, [&](int index) {
      if (pass.numbering.item(index) < chunk_.items) {
        sizes_.template multiply<Step>(line<Step::from, Step>(pass, chunk_.in, index),
                                       line<Step::to, Step>(pass, chunk_.out, index), update);
      }
    });
  }

 private:
  template <int Partial>
  using Staged = StagedEntries<Scalar, Sizes::template depth<Partial>>;

  template <int Partial, class Step>
  SUMFACT_INLINE static const Side& side_of(const Pass& pass) {
    return Partial == Step::axis ? pass.low : pass.high;
  }

  template <int Partial>
  SUMFACT_INLINE void load(Sweep& mapping) const {
    const Stage& stage = sizes_.template stage<Partial>();
    if (stage.side.in_scratch) {
      mapping.await(0, stage.side.tiles);
      for_each(stage.sharers, [&](int sharer) {
        Staged<Partial> entries{sharer, stage.sharers, stage.side.length, stage.directions, {}};
        entries.load(chunk_.in, chunk_.items);
        entries.write(scratch_ + stage.side.offset, stage.tile, sizes_.items());
      });
    }
  }

  template <int Partial>
  SUMFACT_INLINE void store(Sweep& mapping) const {
    const Stage& stage = sizes_.template stage<Partial>();
    if (stage.side.in_scratch) {
      mapping.await(stage.side.tiles, 0);
      for_each(stage.sharers, [&](int sharer) {
        Staged<Partial> entries{sharer, stage.sharers, stage.side.length, stage.directions, {}};
        entries.read(scratch_ + stage.side.offset, stage.tile, chunk_.items);
        entries.store(chunk_.out, chunk_.items, chunk_.update);
      });
    }
  }

  /// Line `index` of a partial result, in its tile or else in the user's `array`.
  template <int Partial, class Step, class T>
  SUMFACT_INLINE Strided<T*, Index> line(const Pass& pass, const ItemArray<T>& array,
                                         int index) const {
    constexpr int direction = Partial == dim ? Step::direction : 0;
    const Side& side = side_of<Partial, Step>(pass);
    if (side.in_scratch) {
      const auto entries = side.tile.line(scratch_ + side.offset + direction * side.length, index);
      return {entries.first, entries.step};
    }
    return side.field.line(array.along(direction), index);
  }

  /// Like `team_for`, but with a step that the compiler may know. An index always goes to the same
  /// thread, which is what orders two updates of one line in the user's array.
  template <class Visit>
  SUMFACT_INLINE void for_each(int count, const Visit& visit) const {
    const int threads = Sizes::exact_team ? Sizes::most_threads : team_.team_size();
    for (int first = 0; first < count; first += threads) {
      if (rank_ < count - first) {
        visit(first + rank_);
      }
    }
  }

  const Team& team_;
  const Sizes& sizes_;
  Chunk<Scalar> chunk_;
  Scalar* scratch_;
  int rank_;
};

}  // namespace sumfact::detail
