// The portable mapping. Levels live in scratch memory, and the threads of a team share out the
// lines of each contraction. Nothing is held across a barrier, so any team size is right.
#pragma once

#include <sumfact/detail/staging.hpp>
#include <sumfact/detail/team.hpp>

#include "portable/sizes.hpp"

namespace sumfact::detail {

/// `Team` gives `team_rank`, `team_size` and `team_barrier`.
template <class Sizes, class Team>
class TeamSweep {
  using Scalar = typename Sizes::Scalar;

 public:
  static constexpr int dim = Sizes::dim;

  SUMFACT_INLINE TeamSweep(const Team& team, const Sizes& sizes, const Chunk<Scalar>& chunk,
                           Scalar* scratch)
      : team_(team),
        sizes_(sizes),
        chunk_(chunk),
        scratch_(scratch),
        rank_(unhoisted<Sizes::most_threads>(team.team_rank())) {}

  SUMFACT_INLINE void run() {
    constexpr bool forward = flow_of(Sizes::op) == Flow::forward;
    load<(forward ? 0 : dim)>();
    sweep<Sizes::op>(*this);
    store<(forward ? dim : 0)>();
  }

  template <class Step>
  SUMFACT_INLINE void contract(Step /*step*/) {
    constexpr bool forward = Step::flow == Flow::forward;
    constexpr int direction = Step::axis + 1 == dim ? Step::direction : 0;
    const Pass& pass = sizes_.template pass<Step::axis>();
    const Side& from = forward ? pass.low : pass.high;
    const Side& to = forward ? pass.high : pass.low;
    const Update update =
        to.in_scratch || Step::update == Update::add ? Step::update : chunk_.update;

    await(from.mask, to.mask);
    for_each(sizes_.items() * pass.numbering.lines, [&](int index) {
      if (pass.numbering.item(index) < chunk_.items) {
        sizes_.template multiply<Step>(line(from, chunk_.in, forward ? 0 : direction, index),
                                       line(to, chunk_.out, forward ? direction : 0, index),
                                       update);
      }
    });
  }

 private:
  template <int Level>
  using StageShare = Share<Scalar, Sizes::template depth<Level>>;

  template <int Level>
  SUMFACT_INLINE void load() {
    const Stage& stage = sizes_.template stage<Level>();
    if (stage.side.in_scratch) {
      await(0, stage.side.mask);
      for_each(stage.sharers, [&](int sharer) {
        StageShare<Level> share{sharer, stage.sharers, stage.side.length, stage.directions, {}};
        share.load(chunk_.in, chunk_.items);
        share.write(scratch_ + stage.side.offset, stage.tile, sizes_.items());
      });
    }
  }

  template <int Level>
  SUMFACT_INLINE void store() {
    const Stage& stage = sizes_.template stage<Level>();
    if (stage.side.in_scratch) {
      await(stage.side.mask, 0);
      for_each(stage.sharers, [&](int sharer) {
        StageShare<Level> share{sharer, stage.sharers, stage.side.length, stage.directions, {}};
        share.read(scratch_ + stage.side.offset, stage.tile, chunk_.items);
        share.store(chunk_.out, chunk_.items, chunk_.update);
      });
    }
  }

  template <class T>
  SUMFACT_INLINE Strided<T*, Index> line(const Side& side, const Field<T>& field, int direction,
                                         int index) const {
    if (side.in_scratch) {
      const auto words = side.tile.line(scratch_ + side.offset + direction * side.length, index);
      return {words.first, words.step};
    }
    return side.field.line(field.along(direction), index);
  }

  /// Holds a barrier if a step with these tiles could race with one since the last barrier.
  SUMFACT_INLINE void await(unsigned reads, unsigned writes) {
    if (((reads | writes) & written_) != 0 || (writes & read_) != 0) {
      team_.team_barrier();
      read_ = written_ = 0;
    }
    read_ |= reads;
    written_ |= writes;
  }

  /// Like TeamThreadRange, but with a step that the compiler may know. An index always goes to the
  /// same thread, which is what orders two updates of one line in memory.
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
  unsigned read_ = 0;  // Constants for a listed shape, once everything is inlined.
  unsigned written_ = 0;
};

}  // namespace sumfact::detail
