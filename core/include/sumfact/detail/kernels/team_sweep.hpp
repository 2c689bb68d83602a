// The mapping for a team whose partial results live in tiles that all its threads can reach. No
// value stays in a register across a barrier, so it is right for a team of any size.
//
// The portable verbs and the Evaluator both run it. They differ only in where their tiles lie.
#pragma once

#include <sumfact/detail/kernels/sweep.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// A set of tiles, with one bit for each.
using TileSet = unsigned;

/// `Tiles` gives `dim`, and for each `Step` of the sweep:
///
///   TileSet read_by<Step>(), written_by<Step>();  // Empty where no two threads can race.
///   bool ends_in_output<Step>();                  // Whether it writes the caller's array.
///   void multiply_lines<Step>(Update);            // Spreads the step's lines over the team.
template <TeamLike Team, class Tiles>
class TeamSweep {
 public:
  static constexpr int dim = Tiles::dim;

  /// `update` says what the verb does with its output.
  SUMFACT_INLINE TeamSweep(const Team& team, const Tiles& tiles, Update update)
      : team_(team), tiles_(tiles), update_(update) {}

  template <class Step>
  SUMFACT_INLINE void contract(Step /*step*/) {
    const bool is_first_write =
        tiles_.template ends_in_output<Step>() && Step::update == Update::overwrite;
    await(tiles_.template read_by<Step>(), tiles_.template written_by<Step>());
    tiles_.template multiply_lines<Step>(is_first_write ? update_ : Step::update);
  }

  /// Announces that the team is about to read and write these tiles. Holds a barrier if that could
  /// race with anything that it has done since the last barrier.
  SUMFACT_INLINE void await(TileSet reads, TileSet writes) {
    if (((reads | writes) & written_) != 0 || (writes & read_) != 0) {
      team_.team_barrier();
      read_ = written_ = 0;
    }
    read_ |= reads;
    written_ |= writes;
  }

 private:
  const Team& team_;
  const Tiles& tiles_;
  Update update_;

  // Where the sizes are constants, so are these once everything is inlined, and they cost nothing.
  TileSet read_ = 0;
  TileSet written_ = 0;
};

}  // namespace sumfact::detail
