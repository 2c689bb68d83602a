// Applies a whole operator on tensor bases to a few elements on one team of a GPU. The steps are:
//
//   gather, B along each axis, D along each axis, the physics, and the transposes in reverse
//
// Each thread owns a column: the line of points along the last axis, which stays in its registers.
// So neighbouring threads call the physics at neighbouring points, and its loads coalesce. The
// other axes are contracted in place in tiles of scratch memory, with one line for each thread.
// All fields take each step together, so more fields need no more barriers.
#pragma once

#include <sumfact/detail/kernels/operator/column_fields.hpp>
#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// One thread's part of the kernel, and the mapping that `sweep_by_collocation` drives.
///
/// `Kernel` is the FusedKernel of a ColumnEvaluator.
template <class Kernel, TeamLike Team>
class ColumnSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;

  static constexpr int last = Physics::dim - 1;
  static constexpr int q = Kernel::Sizes::points;
  static constexpr int tiles = Kernel::layout.tiles;
  static constexpr int tile_size = Kernel::layout.tile_size;

  /// A `Use` names a tile and its layout. It is either an axis, for the tile in which D is applied
  /// along that axis, or `for_values`, for the tile in which B is applied. The latter shares its
  /// memory with the tile of axis 0.
  static constexpr int for_values = -1;

  template <int Use>
  static constexpr ColumnTile layout =
      Use == for_values ? Kernel::layout.for_values : Kernel::layout.for_derivative[Use];

  // Sets of the axes that hold points rather than nodes, with one bit for each axis.
  static constexpr unsigned none = 0;
  static constexpr unsigned all = ~none;

  using Fields = typename Kernel::Fields;

  template <Flow flow>
  static constexpr bool is_tiled = Fields::template any_is_tiled<flow>();

  /// Where the restrictions put the nodes of this thread's lines, for each subfield of a side.
  template <Flow flow>
  using Indices = int[larger(1, Physics::template Side<flow>::subfields)][q];

 public:
  static constexpr int dim = Physics::dim;

  /// The team has `count` elements, which start at `element`.
  SUMFACT_INLINE ColumnSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int element,
                             int count)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(opaque_rank<Kernel::threads>(team.team_rank())),
        element_(element),
        count_(count) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) {
    // As members, these arrays would be split into registers too late. LLVM would first merge a
    // load from one with a load of the restriction's indices, and then keep this whole object in
    // memory.
    Indices<Flow::forward> from = {};
    Indices<Flow::transposed> to = {};
    const Line points = line<0, last, all>();
    const auto own = kernel_.domain.element(element_ + smaller(points.item, count_ - 1));
    // Each of these passes waits for memory once, however many subfields and components there are.
    each_line<Flow::forward>([&](auto field, int e, const Line& nodes) {
      using F = decltype(field);
      locate_nodes<F::gathered>(kernel_.access.in[F::number], F::line_of_nodes(e, nodes.entry),
                                from[F::number]);
    });
    kernel_.prefetch_maps(rank_, element_, count_);
    each_line<Flow::forward>(
        [&](auto field, int e, const Line& nodes) { read(field, e, nodes, from[field.number]); });
    each_line<Flow::forward>(
        [&](auto field, int e, const Line& nodes) { start(field, e, nodes, from[field.number]); });
    contract_all<Flow::forward>();
    if (points.item < count_) {
      apply_physics(physics, own, points);
    }
    contract_all<Flow::transposed>();
    each_line<Flow::transposed>([&](auto field, int e, const Line& nodes) {
      locate_output(field, e, nodes, from, to[field.number]);
    });
    each_line<Flow::transposed>(
        [&](auto field, int e, const Line& nodes) { scatter(field, e, nodes, to[field.number]); });
  }

  /// Applies B, or its transpose, along every axis but `first`, which `start` and `scatter`
  /// contract. The values at the points are in the threads' columns.
  template <Flow flow>
  SUMFACT_INLINE void interpolate() {
    if constexpr (is_tiled<flow> && flow == Flow::forward) {
      interpolate_middle_axis<flow>();
      each_slot<flow, Factor::interp, last>([&](auto field, int s) {
        multiply<Factor::interp, last>(field, column<for_values>(s), &values_[s][0]);
      });
      change_layout();
    } else if constexpr (is_tiled<flow>) {
      change_layout();
      each_slot<flow, Factor::interp, last>([&](auto field, int s) {
        multiply<Factor::interp, last>(field, values_[s], column<for_values>(s));
      });
      interpolate_middle_axis<flow>();
    }
  }

  /// The derivative along the last axis stays in each thread's registers. For any other axis the
  /// values are copied to that axis's tile, and differentiated there in place.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::forward, Axis> /*step*/) {
    if constexpr (Axis == 0) {
      each_tile<Flow::forward>(
          [&](int s, const auto& column) { copy_line<q>(values_[s], column); });
      await_tiles();
    }
    if constexpr (Axis < last) {
      contract<Flow::forward, Factor::grad, Axis, all>();
    } else {
      await_tiles();
      each_slot<Flow::forward, Factor::grad, last>([&](auto field, int s) {
        multiply<Factor::grad, last>(field, values_[s], &slopes_[s][0]);
      });
    }
  }

  /// The adjoint of the above, which starts with the last axis. The tiles are added to the values
  /// once all have been contracted.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::transposed, Axis> /*step*/) {
    if constexpr (Axis < last) {
      contract<Flow::transposed, Factor::grad, Axis, all>();
    } else {
      each_slot<Flow::transposed, Factor::grad, last>([&](auto field, int s) {
        constexpr bool adds = decltype(field)::derivatives.has_value();
        multiply<Factor::grad, last>(field, slopes_[s], &values_[s][0],
                                     adds ? Update::add : Update::overwrite);
      });
      await_tiles();
    }
    if constexpr (Axis == 0) {
      await_tiles();
      each_tile<Flow::transposed>(
          [&](int s, const auto& column) { add_line<q>(column, values_[s]); });
    }
  }

 private:
  using Line = ColumnTile::Line;

  /// Calls `visit(field, slot)` for the slots that pass through tiles for B, or for those that have
  /// a derivative along `Axis`.
  template <Flow flow, Factor factor, int Axis, class Visit>
  SUMFACT_INLINE static void each_slot(const Visit& visit) {
    Fields::template each<flow>([&](auto field) {
      using F = decltype(field);
      constexpr bool takes_part = factor == Factor::interp ? F::tiled : F::differentiates(Axis);
      repeat<(takes_part ? F::components : 0)>([&](int c) { visit(field, F::first_slot + c); });
    });
  }

  /// Calls `visit(slot, column)` with this thread's column in each tile of a derivative.
  template <Flow flow, int Axis = 0, class Visit>
  SUMFACT_INLINE void each_tile(const Visit& visit) const {
    if constexpr (Axis < last) {
      each_slot<flow, Factor::grad, Axis>(
          [&](auto /*field*/, int s) { visit(s, column<Axis>(s)); });
      each_tile<flow, Axis + 1>(visit);
    }
  }

  /// Runs the contractions between the gathered lines and the points.
  template <Flow flow>
  SUMFACT_INLINE void contract_all() {
    if constexpr (Physics::template Side<flow>::derivatives.has_gradient()) {
      sweep_by_collocation<flow>(*this);
    } else {
      interpolate<flow>();
    }
  }

  /// Waits until all threads have written the tiles of the derivatives. In 1D there are none.
  SUMFACT_INLINE void await_tiles() const {
    if constexpr (dim > 1) {
      team_.team_barrier();
    }
  }

  /// This thread's line along `Axis` in the tile `Use`, when the axes in `AtPoints` hold points and
  /// the others `nodes`.
  template <int Use, int Axis, unsigned AtPoints>
  SUMFACT_INLINE Line line(ColumnNodes nodes = {}) const {
    constexpr ColumnTile tile = layout<Use>;
    return tile.line(rank_, Axis, AtPoints, nodes);
  }

  /// The entries of a line along `Axis`, in one slot's tile `Use`.
  template <int Use, int Axis>
  SUMFACT_INLINE Strided<Scalar*> in_tile(const Line& at, int slot) const {
    constexpr int stride = layout<Use>.stride(Axis);
    return {scratch_ + (slot * tiles + larger(Use, 0)) * tile_size + at.offset, stride};
  }

  /// This thread's column in one slot's tile `Use`.
  template <int Use>
  SUMFACT_INLINE Strided<Scalar*> column(int slot) const {
    return in_tile<Use, last>(line<Use, last, all>(), slot);
  }

  /// This thread's column in the tile that is differentiated along `axis`.
  SUMFACT_INLINE Strided<Scalar*> column_for(int axis, int slot) const {
    return axis == 0 ? column<0>(slot) : column<1>(slot);
  }

  /// The first tile serves B in one layout and D in another. Between the two uses, this waits until
  /// no thread still reads it in the old layout.
  SUMFACT_INLINE void change_layout() const {
    if constexpr (Physics::derivatives.has_gradient()) {
      team_.team_barrier();
    }
  }

  /// Where a gathered line lies once B is applied to it: in the tile, or in this thread's registers
  /// if it is a column. `scatter` takes its input from there too.
  template <class F>
  SUMFACT_INLINE Strided<Scalar*> interpolated(const Line& nodes, int component) {
    return F::tiled ? in_tile<for_values, F::first>(nodes, F::first_slot + component)
                    : Strided<Scalar*>{values_[F::first_slot + component], 1};
  }

  /// Multiplies one line along `Axis` by a field's B or D, or for an output by the transpose.
  template <Factor factor, int Axis, class F, class From, class To>
  SUMFACT_INLINE void multiply(F /*field*/, const From& from, const To& to,
                               Update update = Update::overwrite) const {
    F::template multiply<factor, Axis>(kernel_.tables, from, to, update);
  }

  /// Contracts one tile of each slot along `Axis`, in place. While some axes hold nodes there can
  /// be fewer lines than threads, and the remaining threads are idle.
  template <Flow flow, Factor factor, int Axis, unsigned AtPoints>
  SUMFACT_INLINE void contract() const {
    constexpr int use = factor == Factor::interp ? for_values : Axis;
    each_slot<flow, factor, Axis>([&](auto field, int s) {
      const Line at = line<use, Axis, AtPoints>(decltype(field)::nodes());
      if (AtPoints == all || at.item < Kernel::items()) {
        multiply<factor, Axis>(field, in_tile<use, Axis>(at, s), in_tile<use, Axis>(at, s));
      }
    });
  }

  /// Calls `visit(field, element, line)` for each subfield of which this thread has a line of
  /// nodes.
  template <Flow flow, class Visit>
  SUMFACT_INLINE void each_line(const Visit& visit) const {
    Fields::template each<flow>([&](auto field) {
      using F = decltype(field);
      if (const Line nodes = line<for_values, F::first, none>(F::nodes()); nodes.item < count_) {
        visit(field, element_ + nodes.item, nodes);
      }
    });
  }

  /// The first output often has the restriction of the first input, whose indices are then kept.
  /// Keeping those of others too costs more in registers than it saves.
  template <class F>
  SUMFACT_INLINE void locate_output(F /*field*/, int e, const Line& nodes,
                                    const Indices<Flow::forward>& of_inputs, int* indices) const {
    constexpr bool may_be_kept = Fields::template has_input_like<F>() && F::number == 0;
    copy_line<(may_be_kept ? F::gathered : 0)>(of_inputs[0], indices);
    if (!may_be_kept || !kernel_.access.shares_first_indices()) {
      locate_nodes<F::gathered>(kernel_.access.out[F::number], F::line_of_nodes(e, nodes.entry),
                                indices);
    }
  }

  /// Reads a line of nodes into the registers of the column, which are still free.
  template <class F>
  SUMFACT_INLINE void read(F /*field*/, int e, const Line& nodes, const int* indices) {
    repeat<F::components>([&](int c) {
      start_gather<F::gathered>(kernel_.access.in[F::number], F::line_of_nodes(e, nodes.entry),
                                indices, c, values_[F::first_slot + c]);
    });
  }

  /// Applies B along the line that has been read.
  template <class F>
  SUMFACT_INLINE void start(F field, int e, const Line& nodes, const int* indices) {
    repeat<F::components>([&](int c) {
      Scalar* const u = values_[F::first_slot + c];
      finish_gather<F::gathered>(kernel_.access.in[F::number], F::line_of_nodes(e, nodes.entry),
                                 indices, c, u);
      multiply<Factor::interp, F::first>(field, u, interpolated<F>(nodes, c));
    });
  }

  /// Applies the transpose of B along one line, and writes the result to the element's nodes.
  template <class F>
  SUMFACT_INLINE void scatter(F field, int e, const Line& nodes, const int* indices) {
    repeat<F::components>([&](int c) {
      Scalar u[F::gathered];
      multiply<Factor::interp, F::first>(field, interpolated<F>(nodes, c), &u[0]);
      scatter_nodes<F::gathered>(kernel_.access.out[F::number], F::line_of_nodes(e, nodes.entry),
                                 indices, c, u);
    });
  }

  /// Does what lies between the contractions along `first` and along `last`. That is a barrier in
  /// 2D. In 3D it is the contraction along axis 0, with a barrier on either side.
  template <Flow flow>
  SUMFACT_INLINE void interpolate_middle_axis() const {
    team_.team_barrier();
    if constexpr (dim == 3) {
      contract<flow, Factor::interp, 0, 1U << (last - 1)>();
      team_.team_barrier();
    }
  }

  /// Calls the physics at each point of this thread's column. The values and the derivatives along
  /// the column are in registers, and the other derivatives in their tiles.
  template <class Call, class Element>
  SUMFACT_INLINE void apply_physics(const Call& physics, const Element& own, const Line& points) {
    kernel_.domain.template with_kind<Physics::vectors>(own, [&](const auto& element) {
      repeat<q>([&](int k) {
        if constexpr (Physics::vectors) {
          SUMFACT_SCHEDULING_BARRIER();  // The Piola maps of a whole column outgrow AMD's
                                         // registers.
        }
        const auto at = [&](PointEntry entry) -> Scalar& {
          return entry.part == 0     ? values_[entry.slot][k]
                 : entry.part == dim ? slopes_[entry.slot][k]
                                     : column_for(entry.part - 1, entry.slot)[k];
        };
        Fields::call(physics, element.at(points.entry + k * power(q, last), points.entry), at);
      });
    });
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  int element_;
  int count_;
  Scalar values_[Physics::slots][q] = {};  // The values at the points of the column.
  Scalar slopes_[Physics::slots][q] = {};  // The derivatives along the column.
};

}  // namespace sumfact::detail
