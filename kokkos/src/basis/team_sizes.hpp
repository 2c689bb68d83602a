// The two ways in which a team kernel knows its plan, and multiplies a line by a table.
#pragma once

#include "basis/team_plan.hpp"

namespace sumfact::detail {

/// Everything is a constant, and a line passes through registers. `Planned` gives `Scalar`,
/// `shape`, `style`, `plan` and `exact_team`.
template <class Planned>
struct FixedSizes {
  using Scalar = typename Planned::Scalar;

  static constexpr int dim = Planned::shape.dim;
  static constexpr Op op = Planned::plan.op;
  static constexpr int most_threads = Planned::plan.threads;
  static constexpr bool exact_team = Planned::exact_team;  ///< Teams have `most_threads` threads.
  static constexpr bool inline_tables =
      Planned::style.inline_tables &&
      fits_in_arguments(Planned::shape, flow_of(op), sizeof(Scalar));

  PackedTables<Scalar, packed_size(Planned::shape, flow_of(op)), inline_tables> tables;

  template <int Partial>
  static constexpr int depth = Planned::plan.stage(Partial, 16).depth;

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

  template <class Step, class In, class Out>
  SUMFACT_INLINE void multiply(const In& in, const Out& out, Update update) const {
    multiply_line<Scalar>(fixed_table<Planned, Step>(tables), in, out, update);
  }

 private:
  template <int Value>
  static constexpr int constant = Value;
};

/// All that a kernel with run-time sizes reads of a plan. It is worked out once for a basis.
struct TeamLayout {
  /// The entries that a thread moves at a time when it stages the nodes or the points.
  static constexpr int depth = 4;

  int items = 0;
  int scratch_size = 0;
  int scratch_level = 0;
  Stage stages[2] = {};  ///< Of the nodes and of the points.
  Pass passes[max_dim] = {};
};

TeamLayout layout_of(const TeamPlan& plan);

/// One kernel for every shape of a dimension. Its tables must be in general form.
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

  /// A band of rows at a time, so that each entry that is read serves several.
  template <class Step, class In, class Out>
  SUMFACT_INLINE void multiply(const In& in, const Out& out, Update update) const {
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
