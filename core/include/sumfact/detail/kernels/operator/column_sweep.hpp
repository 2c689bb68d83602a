// Applies a whole operator on tensor bases to a few elements on one team of a GPU. The steps are:
//
//   gather, B along each axis, D along each axis, the physics, and the transposes in reverse
//
// Each thread owns a column: the line of points along the last axis, which stays in its registers.
// So neighbouring threads call the physics at neighbouring points, and its loads coalesce. The
// other axes are contracted in place in tiles of scratch memory, with one line for each thread.
// All fields take each step together, so more fields need no more barriers.
#pragma once

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// One thread's part of the kernel, and the mapping that `sweep_by_collocation` drives.
///
/// `Kernel` is a ColumnKernel, which has the plan, the tables, the physics and the unknowns. The
/// team must have exactly the plan's number of threads.
template <class Kernel, TeamLike Team>
class ColumnSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;

  static constexpr int last = Physics::dim - 1;
  static constexpr int q = Kernel::plan.q;
  static constexpr int tiles = Kernel::plan.tiles();
  static constexpr int tile_size = Kernel::plan.tile_size();

  /// A `Use` names a tile and its layout. It is either an axis, for the tile in which D is applied
  /// along that axis, or `for_values`, for the tile in which B is applied. The latter shares its
  /// memory with the tile of axis 0.
  static constexpr int for_values = -1;

  template <int Use>
  static constexpr ColumnTile layout = Use == for_values ? Kernel::plan.tile_for_values()
                                                         : Kernel::plan.tile_for_derivative(Use);

  // Sets of the axes that hold points rather than nodes, with one bit for each axis.
  static constexpr unsigned none = 0;
  static constexpr unsigned all = ~none;

  /// The inputs of the physics, or its outputs.
  template <Flow flow>
  using Fields =
      std::conditional_t<flow == Flow::forward, typename Physics::In, typename Physics::Out>;

  /// One of them, with its sizes.
  template <Flow F, class Traits>
  struct Field : Traits {
    static constexpr Flow flow = F;
    static constexpr int index = (F == Flow::forward ? 0 : Physics::In::count) + Traits::number;
    static constexpr int p = Kernel::Sizes::template nodes<index>;
    static constexpr bool collocated = Kernel::collocates && p == q;

    /// Whether B passes through a tile. It need not in 1D, or if it is the identity.
    static constexpr bool tiled = !collocated && last > 0;

    /// The axis whose lines are gathered and scattered, and which is therefore contracted first.
    /// Unless it is axis 0, neighbouring threads access neighbouring nodes.
    static constexpr int first = tiled ? last - 1 : last;
  };

  template <Flow flow, class... Traits>
  static constexpr bool any_is_tiled(FieldList<Traits...> /*fields*/) {
    return (Field<flow, Traits>::tiled || ...);
  }

  template <Flow flow>
  static constexpr bool is_tiled = any_is_tiled<flow>(Fields<flow>{});

  /// The first output often has the restriction of the first input, whose indices are then kept.
  static constexpr int kept_nodes = Kernel::Sizes::template nodes<0>;

 public:
  static constexpr int dim = Physics::dim;

  SUMFACT_INLINE ColumnSweep(const Kernel& kernel, const Team& team, Scalar* scratch)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(opaque_rank<Kernel::threads>(team.team_rank())) {}

  /// Applies the operator to this team's `count` elements, which start at `element`.
  SUMFACT_INLINE void run(int element, int count) {
    // As a member, this array would be split into registers too late. LLVM would first merge a load
    // from it with a load of the restriction's indices, and then keep this whole object in memory.
    int kept[kept_nodes] = {};
    each_field<Flow::forward>([&](auto field) { gather(field, element, count, kept); });
    contract_all<Flow::forward>();
    const Line points = line<0, last, all, q>();
    if (points.item < count) {
      apply_physics(element + points.item, points);
    }
    contract_all<Flow::transposed>();
    each_field<Flow::transposed>([&](auto field) { scatter(field, element, count, kept); });
  }

  /// Applies B, or its transpose, along every axis but `first`, which `gather` and `scatter`
  /// contract. The values at the points are in the threads' columns.
  template <Flow flow>
  SUMFACT_INLINE void interpolate() {
    if constexpr (is_tiled<flow> && flow == Flow::forward) {
      interpolate_middle_axis<flow>();
      each_slot<flow, Factor::interp>([&](auto field, int s) {
        multiply<Factor::interp>(field, column<for_values>(s), &values_[s][0]);
      });
      change_layout();
    } else if constexpr (is_tiled<flow>) {
      change_layout();
      each_slot<flow, Factor::interp>([&](auto field, int s) {
        multiply<Factor::interp>(field, values_[s], column<for_values>(s));
      });
      interpolate_middle_axis<flow>();
    }
  }

  /// The derivative along the last axis stays in each thread's registers. For any other axis the
  /// values are copied to that axis's tile, and differentiated there in place.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::forward, Axis> /*step*/) {
    if constexpr (Axis == 0) {
      each_slot<Flow::forward, Factor::grad>([&](auto /*field*/, int s) {
        repeat<last>([&](int d) { copy_line<q>(values_[s], column_for(d, s)); });
      });
      await_tiles();
    }
    if constexpr (Axis < last) {
      contract<Flow::forward, Factor::grad, Axis, all>();
    } else {
      await_tiles();
      each_slot<Flow::forward, Factor::grad>(
          [&](auto field, int s) { multiply<Factor::grad>(field, values_[s], &slopes_[s][0]); });
    }
  }

  /// The adjoint of the above, which starts with the last axis. The tiles are added to the values
  /// once all have been contracted.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::transposed, Axis> /*step*/) {
    if constexpr (Axis < last) {
      contract<Flow::transposed, Factor::grad, Axis, all>();
    } else {
      each_slot<Flow::transposed, Factor::grad>([&](auto field, int s) {
        multiply<Factor::grad>(field, slopes_[s], &values_[s][0],
                               decltype(field)::values ? Update::add : Update::overwrite);
      });
      await_tiles();
    }
    if constexpr (Axis == 0) {
      await_tiles();
      each_slot<Flow::transposed, Factor::grad>([&](auto /*field*/, int s) {
        repeat<last>([&](int d) { add_line<q>(column_for(d, s), values_[s]); });
      });
    }
  }

 private:
  using Line = ColumnTile::Line;

  template <Flow flow, class Visit>
  SUMFACT_INLINE static void each_field(const Visit& visit) {
    Fields<flow>::each([&](auto traits) { visit(Field<flow, decltype(traits)>{}); });
  }

  /// Calls `visit(field, slot)` for the slots that pass through tiles for B, or for those that have
  /// derivatives.
  template <Flow flow, Factor factor, class Visit>
  SUMFACT_INLINE static void each_slot(const Visit& visit) {
    each_field<flow>([&](auto field) {
      using F = decltype(field);
      constexpr bool takes_part = factor == Factor::interp ? F::tiled : F::gradients;
      repeat<(takes_part ? F::components : 0)>([&](int c) { visit(field, F::first_slot + c); });
    });
  }

  /// Runs the contractions between the gathered lines and the points.
  template <Flow flow>
  SUMFACT_INLINE void contract_all() {
    if constexpr (Fields<flow>::gradients) {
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
  /// the others `P` nodes.
  template <int Use, int Axis, unsigned AtPoints, int P>
  SUMFACT_INLINE Line line() const {
    constexpr ColumnTile tile = layout<Use>;
    return tile.line(rank_, Axis, AtPoints, P);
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
    return in_tile<Use, last>(line<Use, last, all, q>(), slot);
  }

  /// This thread's column in the tile that is differentiated along `axis`.
  SUMFACT_INLINE Strided<Scalar*> column_for(int axis, int slot) const {
    return axis == 0 ? column<0>(slot) : column<1>(slot);
  }

  /// The first tile serves B in one layout and D in another. Between the two uses, this waits until
  /// no thread still reads it in the old layout.
  SUMFACT_INLINE void change_layout() const {
    if constexpr (Physics::gradients) {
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

  /// Multiplies one line by a field's B or D, or for an output by the transpose.
  template <Factor factor, class F, class From, class To>
  SUMFACT_INLINE void multiply(F /*field*/, const From& from, const To& to,
                               Update update = Update::overwrite) const {
    constexpr TableSlot slot = ColumnTables{F::p, q, F::collocated}.slot(F::flow, factor);
    const auto entries = kernel_.tables[F::index].get() + slot.offset;
    multiply_line<Scalar>(
        FixedTable<decltype(+entries), slot.rows, slot.columns, slot.form>{entries}, from, to,
        update);
  }

  /// Contracts one tile of each slot along `Axis`, in place. While some axes hold nodes there can
  /// be fewer lines than threads, and the remaining threads are idle.
  template <Flow flow, Factor factor, int Axis, unsigned AtPoints>
  SUMFACT_INLINE void contract() const {
    constexpr int use = factor == Factor::interp ? for_values : Axis;
    each_slot<flow, factor>([&](auto field, int s) {
      const Line at = line<use, Axis, AtPoints, decltype(field)::p>();
      if (AtPoints == all || at.item < Kernel::items) {
        multiply<factor>(field, in_tile<use, Axis>(at, s), in_tile<use, Axis>(at, s));
      }
    });
  }

  /// The element node that is entry `k` of a gathered line.
  template <class F>
  SUMFACT_INLINE static int node_of(const Line& nodes, int k) {
    return nodes.entry + k * power(F::p, F::first);
  }

  /// Applies the signs and constraints of a restriction to a line, if it has any.
  template <class F, class Access>
  SUMFACT_INLINE static void orient(const Access& access, int e, int c, const Line& nodes,
                                    Scalar* u) {
    if (access.has_signs()) {
      repeat<F::p>([&](int k) { u[k] = access.signed_value(e, c, node_of<F>(nodes, k), u[k]); });
    }
  }

  /// Reads one line of an element's nodes, and applies B along it.
  template <class F>
  SUMFACT_INLINE void gather(F field, int element, int count, int* kept) {
    const auto& access = kernel_.access.in[F::number];
    const Line nodes = line<for_values, F::first, none, F::p>();
    const int e = element + nodes.item;
    if (nodes.item >= count) {
      return;
    }
    int indices[F::p];
    repeat<F::p>([&](int k) { indices[k] = access.locate(e, node_of<F>(nodes, k)); });
    copy_line<(F::number == 0 ? kept_nodes : 0)>(indices, kept);
    repeat<F::components>([&](int c) {
      Scalar u[F::p];
      repeat<F::p>([&](int k) { u[k] = access.read(e, c, node_of<F>(nodes, k), indices[k]); });
      orient<F>(access, e, c, nodes, u);
      multiply<Factor::interp>(field, u, interpolated<F>(nodes, c));
    });
  }

  /// Applies the transpose of B along one line, and writes the result to the element's nodes.
  template <class F>
  SUMFACT_INLINE void scatter(F field, int element, int count, const int* kept) {
    const auto& access = kernel_.access.out[F::number];
    const Line nodes = line<for_values, F::first, none, F::p>();
    const int e = element + nodes.item;
    if (nodes.item >= count) {
      return;
    }
    constexpr bool may_be_kept = F::number == 0 && Physics::In::count > 0 && F::p == kept_nodes;
    int indices[F::p];
    copy_line<(may_be_kept ? F::p : 0)>(kept, indices);
    if (!may_be_kept || !kernel_.access.shares_first_indices()) {
      repeat<F::p>([&](int k) { indices[k] = access.locate(e, node_of<F>(nodes, k)); });
    }
    repeat<F::components>([&](int c) {
      Scalar u[F::p];
      multiply<Factor::interp>(field, interpolated<F>(nodes, c), &u[0]);
      orient<F>(access, e, c, nodes, u);
      access.with_writer([&](const auto& write) {
        repeat<F::p>([&](int k) { write(e, c, node_of<F>(nodes, k), indices[k], u[k]); });
      });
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
  SUMFACT_INLINE void apply_physics(int e, const Line& points) {
    const auto element = kernel_.domain.element(e);
    repeat<q>([&](int k) {
      const auto at = [&](PointEntry entry) -> Scalar& {
        return entry.part == 0     ? values_[entry.slot][k]
               : entry.part == dim ? slopes_[entry.slot][k]
                                   : column_for(entry.part - 1, entry.slot)[k];
      };
      kernel_.physics(element.at(points.entry + k * power(q, last)), at, at);
    });
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  Scalar values_[Physics::slots][q] = {};  // The values at the points of the column.
  Scalar slopes_[Physics::slots][q] = {};  // The derivatives along the column.
};

}  // namespace sumfact::detail
