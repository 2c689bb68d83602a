// Applies a whole operator to a few elements on one team of a GPU. The steps are:
//
//   gather, B along each axis, D along each axis, the physics, and the transposes in reverse
//
// Each thread owns a column: the line of points along the last axis, which stays in its registers.
// So neighbouring threads call the physics at neighbouring points, and its loads coalesce. The
// other axes are contracted in place in tiles of scratch memory, with one line for each thread.
#pragma once

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// One thread's part of the kernel, and the mapping that `sweep_by_collocation` drives.
///
/// `Planned::plan` is a ColumnPlan, and the team must have exactly its number of threads. `Tables`
/// holds the tables in that plan's order. `Access` reads and writes the unknowns, as
/// operator/access.hpp describes.
template <class Planned, TeamLike Team, class Tables, class Physics, class Access>
class ColumnSweep {
  using Scalar = typename Physics::Scalar;
  using In = typename Physics::In;
  using Out = typename Physics::Out;

  static constexpr int last = Physics::dim - 1;
  static constexpr int p = Planned::plan.p;
  static constexpr int q = Planned::plan.q;
  static constexpr int items = Planned::plan.items();
  static constexpr int threads = Planned::plan.threads();
  static constexpr int tiles = Planned::plan.tiles();
  static constexpr int tile_size = Planned::plan.tile_size();

  /// A `Use` names a tile and its layout. It is either an axis, for the tile in which D is applied
  /// along that axis, or `for_values`, for the tile in which B is applied. The latter shares its
  /// memory with the tile of axis 0.
  static constexpr int for_values = -1;

  template <int Use>
  static constexpr ColumnTile layout = Use == for_values ? Planned::plan.tile_for_values()
                                                         : Planned::plan.tile_for_derivative(Use);

  /// The axis whose lines are gathered and scattered, and which is therefore contracted first. In
  /// 1D and for a collocated basis, B needs no tile and this is the last axis. Otherwise it is the
  /// one before the last. Unless it is axis 0, neighbouring threads access neighbouring nodes.
  static constexpr int first = Planned::plan.collocated || last == 0 ? last : last - 1;

  // Sets of the axes that hold points rather than nodes, with one bit for each axis.
  static constexpr unsigned none = 0;
  static constexpr unsigned all = ~none;

 public:
  static constexpr int dim = Physics::dim;

  SUMFACT_INLINE ColumnSweep(const Team& team, const Tables& tables, const Physics& physics,
                             const Access& access, Scalar* scratch)
      : team_(team),
        tables_(tables),
        physics_(physics),
        access_(access),
        scratch_(scratch),
        rank_(opaque_rank<threads>(team.team_rank())) {}

  /// Applies the operator to this team's elements, which start at `element`. `left` is the number
  /// of elements from there to the end of the mesh, which may be fewer than the team could take.
  SUMFACT_INLINE void run(int element, int left) {
    const Line nodes = line<for_values, first, none>();
    const bool has_nodes = nodes.item < smaller(items, left);
    if (has_nodes) {
      gather(element + nodes.item, nodes);
    }
    contract_all<Flow::forward, In>();
    const Line points = line<0, last, all>();
    if (points.item < left) {
      apply_physics(element + points.item, points);
    }
    contract_all<Flow::transposed, Out>();
    if (has_nodes) {
      scatter(element + nodes.item, nodes);
    }
  }

  /// Applies B, or its transpose, along every axis but `first`, which `gather` and `scatter`
  /// contract. The values at the points are in the threads' columns.
  template <Flow flow>
  SUMFACT_INLINE void interpolate() {
    if constexpr (first != last && flow == Flow::forward) {
      interpolate_middle_axis<flow>();
      repeat<In::components>(
          [&](int c) { multiply<flow, Factor::interp>(column<for_values>(c), &values_[c][0]); });
      change_layout();
    } else if constexpr (first != last) {
      change_layout();
      repeat<Out::components>(
          [&](int c) { multiply<flow, Factor::interp>(values_[c], column<for_values>(c)); });
      interpolate_middle_axis<flow>();
    }
  }

  /// The derivative along the last axis stays in each thread's registers. For any other axis the
  /// values are copied to that axis's tile, and differentiated there in place.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::forward, Axis> /*step*/) {
    if constexpr (Axis == 0) {
      repeat<In::components>(
          [&](int c) { repeat<last>([&](int d) { copy_line<q>(values_[c], column_for(d, c)); }); });
      await_tiles();
    }
    if constexpr (Axis < last) {
      contract<Flow::forward, Factor::grad, Axis, all>();
    } else {
      await_tiles();
      repeat<In::components>(
          [&](int c) { multiply<Flow::forward, Factor::grad>(values_[c], &slopes_[c][0]); });
    }
  }

  /// The adjoint of the above, which starts with the last axis. The tiles are added to the values
  /// once all have been contracted.
  template <int Axis>
  SUMFACT_INLINE void differentiate(Derivative<Flow::transposed, Axis> /*step*/) {
    if constexpr (Axis < last) {
      contract<Flow::transposed, Factor::grad, Axis, all>();
    } else {
      repeat<Out::components>([&](int c) {
        multiply<Flow::transposed, Factor::grad>(slopes_[c], &values_[c][0],
                                                 Out::values ? Update::add : Update::overwrite);
      });
      await_tiles();
    }
    if constexpr (Axis == 0) {
      await_tiles();
      repeat<Out::components>(
          [&](int c) { repeat<last>([&](int d) { add_line<q>(column_for(d, c), values_[c]); }); });
    }
  }

 private:
  using Line = ColumnTile::Line;

  /// Runs the contractions between the gathered lines and the points. `Side` is the input or the
  /// output of the physics, and says whether gradients are needed.
  template <Flow flow, class Side>
  SUMFACT_INLINE void contract_all() {
    if constexpr (Side::gradients) {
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

  /// This thread's line along `Axis` in the tile `Use`, when the axes in `AtPoints` hold points.
  template <int Use, int Axis, unsigned AtPoints>
  SUMFACT_INLINE Line line() const {
    constexpr ColumnTile tile = layout<Use>;
    return tile.line(rank_, Axis, AtPoints, p);
  }

  /// The entries of a line along `Axis`, in one component's tile `Use`.
  template <int Use, int Axis>
  SUMFACT_INLINE Strided<Scalar*> in_tile(const Line& at, int component) const {
    constexpr int stride = layout<Use>.stride(Axis);
    return {scratch_ + (component * tiles + larger(Use, 0)) * tile_size + at.offset, stride};
  }

  /// This thread's column in one component's tile `Use`.
  template <int Use>
  SUMFACT_INLINE Strided<Scalar*> column(int component) const {
    return in_tile<Use, last>(line<Use, last, all>(), component);
  }

  /// This thread's column in the tile that is differentiated along `axis`.
  SUMFACT_INLINE Strided<Scalar*> column_for(int axis, int component) const {
    return axis == 0 ? column<0>(component) : column<1>(component);
  }

  /// The first tile serves B in one layout and D in another. Between the two uses, this waits until
  /// no thread still reads it in the old layout.
  SUMFACT_INLINE void change_layout() const {
    if constexpr (In::gradients || Out::gradients) {
      team_.team_barrier();
    }
  }

  /// Where a gathered line lies once B is applied to it: in this thread's registers if it is a
  /// column, and else in the tile. `scatter` takes its input from there too.
  SUMFACT_INLINE Strided<Scalar*> interpolated(const Line& nodes, int component) {
    return first == last ? Strided<Scalar*>{values_[component], 1}
                         : in_tile<for_values, first>(nodes, component);
  }

  /// Multiplies one line by B or D, or by a transpose.
  template <Flow flow, Factor factor, class From, class To>
  SUMFACT_INLINE void multiply(const From& from, const To& to,
                               Update update = Update::overwrite) const {
    constexpr TableSlot slot = Planned::plan.slot(flow, factor);
    const FixedTable<decltype(tables_.get()), slot.rows, slot.columns, slot.form> table{
        tables_.get() + slot.offset};
    multiply_line<Scalar>(table, from, to, update);
  }

  /// Calls `visit(k)` for each k below `Count`, in an unrolled loop.
  template <int Count, class Visit>
  SUMFACT_INLINE static void repeat(const Visit& visit) {
    SUMFACT_UNROLL
    for (int k = 0; k < Count; ++k) {
      visit(k);
    }
  }

  /// Contracts one tile of each component along `Axis`, in place. While some axes hold nodes there
  /// can be fewer lines than threads, and the remaining threads are idle.
  template <Flow flow, Factor factor, int Axis, unsigned AtPoints>
  SUMFACT_INLINE void contract() const {
    constexpr int use = factor == Factor::interp ? for_values : Axis;
    const Line at = line<use, Axis, AtPoints>();
    if (AtPoints == all || at.item < items) {
      repeat<(flow == Flow::forward ? In::components : Out::components)>([&](int c) {
        multiply<flow, factor>(in_tile<use, Axis>(at, c), in_tile<use, Axis>(at, c));
      });
    }
  }

  /// The element node that is entry `k` of a gathered line.
  SUMFACT_INLINE static int node_of(const Line& nodes, int k) {
    return nodes.entry + k * power(p, first);
  }

  /// Reads one line of an element's nodes, and applies B along it.
  SUMFACT_INLINE void gather(int element, const Line& nodes) {
    repeat<p>([&](int k) { unknowns_[k] = access_.locate(element, node_of(nodes, k)); });
    repeat<In::components>([&](int c) {
      Scalar u[p];
      repeat<p>([&](int k) { u[k] = access_.read(element, c, node_of(nodes, k), unknowns_[k]); });
      multiply<Flow::forward, Factor::interp>(u, interpolated(nodes, c));
    });
  }

  /// Applies the transpose of B along one line, and writes the result to the element's nodes.
  SUMFACT_INLINE void scatter(int element, const Line& nodes) {
    access_.with_writer([&](const auto& write) {
      repeat<Out::components>([&](int c) {
        Scalar u[p];
        multiply<Flow::transposed, Factor::interp>(interpolated(nodes, c), &u[0]);
        repeat<p>([&](int k) { write(element, c, node_of(nodes, k), unknowns_[k], u[k]); });
      });
    });
  }

  /// Does what lies between the contractions along `first` and along `last`. That is a barrier in
  /// 2D. In 3D it is the contraction along axis 0, with a barrier on either side.
  template <Flow flow>
  SUMFACT_INLINE void interpolate_middle_axis() const {
    team_.team_barrier();
    if constexpr (dim == 3) {
      contract<flow, Factor::interp, 0, 1U << first>();
      team_.team_barrier();
    }
  }

  /// Calls the physics at each point of this thread's column. The values and the derivatives along
  /// the column are in registers, and the other derivatives in their tiles.
  SUMFACT_INLINE void apply_physics(int element, const Line& points) {
    repeat<q>([&](int k) {
      physics_(element, points.entry + k * power(q, last), [&](int c, int part) -> Scalar& {
        return part == 0 ? values_[c][k] : part == dim ? slopes_[c][k] : column_for(part - 1, c)[k];
      });
    });
  }

  const Team& team_;
  const Tables& tables_;
  const Physics& physics_;
  const Access& access_;
  Scalar* scratch_;
  int rank_;
  int unknowns_[p] = {};  // What `Access::locate` gave for the gathered line, kept for the scatter.
  Scalar values_[Physics::components][q] = {};  // The values at the points of the column.
  Scalar slopes_[Physics::components][q] = {};  // The derivatives along the column.
};

}  // namespace sumfact::detail
