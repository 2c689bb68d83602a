// The two ways in which a team kernel can know its plan and multiply a line by a table: with sizes
// that are constants (FixedSizes), or with sizes that it reads from its arguments (RunTimeSizes).
// Both have the same members, so ChunkTiles is written once for either.
#pragma once

#include "basis/team_plan.hpp"

namespace sumfact::detail {

/// The sizes of a listed shape. They are all constants, so a whole line can be multiplied in
/// registers. `Planned` gives the type `Scalar` and the constants `shape`, `style`, `plan` and
/// `exact_team`.
template <class Planned>
struct FixedSizes {
  using Scalar = typename Planned::Scalar;

  static constexpr int dim = Planned::shape.dim;
  static constexpr Op op = Planned::plan.op;
  static constexpr int most_threads = Planned::plan.threads;

  /// Whether teams are launched with exactly `most_threads` threads, as they are on a GPU.
  static constexpr bool exact_team = Planned::exact_team;

  /// Whether the tables are passed by value. See PackedTables.
  static constexpr bool inline_tables =
      Planned::style.inline_tables &&
      fits_in_arguments(Planned::shape, flow_of(op), sizeof(Scalar));

  PackedTables<Scalar, packed_size(Planned::shape, flow_of(op)), inline_tables> tables;

  /// A thread holds the entries that it stages in registers, so it moves at most this many at once.
  static constexpr int max_depth = 16;

  /// The entries that a thread moves at a time when it stages the nodes or the points.
  template <int Partial>
  static constexpr int depth = Planned::plan.stage(Partial, max_depth).depth;

  SUMFACT_INLINE int items() const { return constant<Planned::plan.items>; }
  SUMFACT_INLINE int scratch_size() const { return constant<Planned::plan.scratch_size()>; }
  SUMFACT_INLINE int scratch_level() const { return constant<Planned::plan.scratch_level>; }

  template <int Axis>
  SUMFACT_INLINE Pass pass() const {
    constexpr Pass known = Planned::plan.pass(Axis);
    return known;
  }

  template <int Partial>
  SUMFACT_INLINE Stage stage() const {
    constexpr Stage known = Planned::plan.stage(Partial, depth<Partial>);
    return known;
  }

  /// Applies the table of a step to the line `in`, and overwrites or adds to the line `out`.
  template <class Step, class In, class Out>
  SUMFACT_INLINE void multiply(const In& in, const Out& out, Update update) const {
    multiply_line<Scalar>(fixed_table<Planned, Step>(tables), in, out, update);
  }

 private:
  /// Forces a value to be computed at compile time, so that device code never refers to the plan
  /// itself, which exists only on the host.
  template <int Value>
  static constexpr int constant = Value;
};

/// What a kernel with run-time sizes needs of a plan. The host works it out once, when the basis is
/// made, so that the kernel does not have to.
struct TeamLayout {
  /// The entries that a thread moves at a time when it stages the nodes or the points.
  static constexpr int depth = 4;

  int items = 0;
  int scratch_size = 0;
  int scratch_level = 0;
  Stage stages[2] = {};  ///< The first is for the nodes, and the second for the points.
  Pass passes[max_dim] = {};
};

/// Evaluates the stages and passes of a plan.
TeamLayout layout_of(const TeamPlan& plan);

/// The sizes of any shape with `Dim` axes, so that one kernel for each verb serves them all. The
/// tables must be packed in Form::general: neither as an identity nor by the even-odd
/// decomposition.
template <class ScalarType, int Dim, Op Verb>
class RunTimeSizes {
 public:
  using Scalar = ScalarType;

  static constexpr int dim = Dim;
  static constexpr Op op = Verb;
  static constexpr int most_threads = TeamStyle::most_threads;
  static constexpr bool exact_team = false;

  template <int Partial>
  static constexpr int depth = TeamLayout::depth;

  RunTimeSizes(const TeamLayout& layout, const Scalar* tables) : tables_(tables), layout_(layout) {}

  SUMFACT_INLINE int items() const { return layout_.items; }
  SUMFACT_INLINE int scratch_size() const { return layout_.scratch_size; }
  SUMFACT_INLINE int scratch_level() const { return layout_.scratch_level; }

  template <int Axis>
  SUMFACT_INLINE const Pass& pass() const {
    return layout_.passes[Axis];
  }

  template <int Partial>
  SUMFACT_INLINE const Stage& stage() const {
    return layout_.stages[Partial == 0 ? 0 : 1];
  }

  /// Applies the table of a step to the line `in`, and overwrites or adds to the line `out`.
  template <class Step, class In, class Out>
  SUMFACT_INLINE void multiply(const In& in, const Out& out, Update update) const {
    // A line of unknown length cannot be held in registers. So this many rows are summed at a time,
    // and each entry that is read from `in` serves them all. The last band repeats the last row
    // where it runs past the table, and discards those sums.
    constexpr int band = 4;
    const TableSlot& slot = layout_.passes[Step::axis].tables[index_of(Step::factor)];
    for (int first = 0; first < slot.rows; first += band) {
      const Scalar* rows[band];
      Scalar sums[band] = {};
      SUMFACT_UNROLL
      for (int k = 0; k < band; ++k) {
        rows[k] = tables_ + slot.offset + smaller(first + k, slot.rows - 1) * slot.columns;
      }
      for (int c = 0; c < slot.columns; ++c) {
        const Scalar entry = in[c];
        SUMFACT_UNROLL
        for (int k = 0; k < band; ++k) {
          sums[k] += rows[k][c] * entry;
        }
      }
      SUMFACT_UNROLL
      for (int k = 0; k < band; ++k) {
        if (first + k < slot.rows) {
          out[first + k] = update == Update::add ? out[first + k] + sums[k] : sums[k];
        }
      }
    }
  }

 private:
  const Scalar* tables_;
  TeamLayout layout_;
};

}  // namespace sumfact::detail
