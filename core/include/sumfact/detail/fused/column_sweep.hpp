// A whole operator on a GPU's team. Each thread owns a column of points along the last axis, which
// stays in its registers and lets the physics read neighbouring points on neighbouring threads.
// The other axes are contracted in place in scratch memory, a line to a thread:
//
//   gather, B along each axis, D along each axis, the physics, and the transposes in reverse
#pragma once

#include <sumfact/detail/fused/column_plan.hpp>
#include <sumfact/detail/team.hpp>

namespace sumfact::detail {

/// `Planned` gives `plan`. `Team` gives `team_rank` and `team_barrier`, and has exactly the plan's
/// threads. `Access` is as in access.hpp.
template <class Planned, class Team, class Tables, class Physics, class Access>
class ColumnSweep {
  using Scalar = typename Physics::Scalar;
  using In = typename Physics::In;
  using Out = typename Physics::Out;

  static constexpr int dim = Physics::dim;
  static constexpr int last = dim - 1;
  static constexpr int p = Planned::plan.p;
  static constexpr int q = Planned::plan.q;
  static constexpr int items = Planned::plan.items();
  static constexpr int threads = Planned::plan.threads();
  static constexpr int tiles = Planned::plan.tiles();
  static constexpr int tile_size = Planned::plan.tile_size();

  template <int Axis>
  static constexpr int stride = Planned::plan.stride(Axis);

  /// The axis whose lines are gathered and scattered. It is contracted first. Not being axis 0, it
  /// puts neighbouring nodes on neighbouring threads.
  static constexpr int first = Planned::plan.collocated || dim == 1 ? last : last - 1;

  // Sets of axes that hold points and not nodes.
  static constexpr unsigned none = 0;
  static constexpr unsigned all = ~none;

 public:
  SUMFACT_INLINE ColumnSweep(const Team& team, const Tables& tables, const Physics& physics,
                             const Access& access, Scalar* scratch)
      : team_(team),
        tables_(tables),
        physics_(physics),
        access_(access),
        scratch_(scratch),
        rank_(unhoisted<threads>(team.team_rank())) {}

  /// On the elements from `element` on, of which there are `left`.
  SUMFACT_INLINE void run(int element, int left) {
    const Line nodes = line<first, none>();
    const bool has_nodes = nodes.item < smaller(items, left);
    if (has_nodes) {
      gather(element + nodes.item, nodes);
    }
    interpolate();
    if constexpr (In::gradients) {
      differentiate();
    }
    const Line column = line<last, all>();
    if (column.item < left) {
      apply_physics(element + column.item, column);
    }
    if constexpr (Out::gradients) {
      differentiate_transposed();
    }
    interpolate_transposed();
    if (has_nodes) {
      scatter(element + nodes.item, nodes);
    }
  }

 private:
  /// This thread's line in a step.
  struct Line {
    int item;    ///< Past the last, if the step has fewer lines than the team has threads.
    int offset;  ///< In a tile.
    int entry;   ///< Its first node or point, where the other axes hold only one or the other.
  };

  template <int Axis, unsigned AtPoints>
  SUMFACT_INLINE Line line() const {
    Line found{rank_, 0, 0};
    SUMFACT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      if (axis != Axis) {
        const int extent = (AtPoints >> axis & 1U) != 0 ? q : p;
        const int index = modulo(found.item, extent);
        found.item = quotient(found.item, extent);
        found.offset += index * (axis == 0 ? 1 : axis == 1 ? stride<1> : stride<2>);
        found.entry += index * ColumnPlan::power(extent, axis);
      }
    }
    found.offset += found.item * stride<dim>;
    return found;
  }

  template <int Axis>
  SUMFACT_INLINE Strided<Scalar*> in_tile(const Line& at, int component, int tile = 0) const {
    return {scratch_ + (component * tiles + tile) * tile_size + at.offset, stride<Axis>};
  }

  /// Where B leaves a gathered line.
  SUMFACT_INLINE Strided<Scalar*> interpolated(const Line& nodes, int component) {
    return first == last ? Strided<Scalar*>{values_[component], 1}
                         : in_tile<first>(nodes, component);
  }

  template <Flow flow, Factor factor, class From, class To>
  SUMFACT_INLINE void multiply(const From& from, const To& to,
                               Update update = Update::overwrite) const {
    constexpr TableSlot slot = Planned::plan.slot(flow, factor);
    const FixedTable<decltype(tables_.get()), slot.rows, slot.columns, slot.form> table{
        tables_.get() + slot.offset};
    multiply_line<Scalar>(table, from, to, update);
  }

  template <int Count, class Visit>
  SUMFACT_INLINE static void repeat(const Visit& visit) {
    SUMFACT_UNROLL
    for (int k = 0; k < Count; ++k) {
      visit(k);
    }
  }

  /// Along an axis, in place, on one tile of each component.
  template <Flow flow, Factor factor, int Axis, unsigned AtPoints>
  SUMFACT_INLINE void contract(int tile) const {
    const Line at = line<Axis, AtPoints>();
    if (AtPoints == all || at.item < items) {
      repeat<(flow == Flow::forward ? In::components : Out::components)>([&](int c) {
        multiply<flow, factor>(in_tile<Axis>(at, c, tile), in_tile<Axis>(at, c, tile));
      });
    }
  }

  SUMFACT_INLINE static int node_of(const Line& nodes, int k) {
    return nodes.entry + k * ColumnPlan::power(p, first);
  }

  SUMFACT_INLINE void gather(int element, const Line& nodes) {
    repeat<p>([&](int k) { places_[k] = access_.locate(element, node_of(nodes, k)); });
    repeat<In::components>([&](int c) {
      Scalar u[p];
      repeat<p>([&](int k) { u[k] = access_.read(element, c, node_of(nodes, k), places_[k]); });
      multiply<Flow::forward, Factor::interp>(u, interpolated(nodes, c));
    });
  }

  SUMFACT_INLINE void scatter(int element, const Line& nodes) {
    repeat<Out::components>([&](int c) {
      Scalar u[p];
      multiply<Flow::transposed, Factor::interp>(interpolated(nodes, c), &u[0]);
      repeat<p>([&](int k) { access_.write(element, c, node_of(nodes, k), places_[k], u[k]); });
    });
  }

  /// Between the first axis and the last, 3D has axis 0.
  template <Flow flow>
  SUMFACT_INLINE void interpolate_between() const {
    team_.team_barrier();
    if constexpr (dim == 3) {
      contract<flow, Factor::interp, 0, 1U << first>(0);
      team_.team_barrier();
    }
  }

  SUMFACT_INLINE void interpolate() {
    if constexpr (first != last) {
      interpolate_between<Flow::forward>();
      repeat<In::components>([&](int c) {
        multiply<Flow::forward, Factor::interp>(in_tile<last>(line<last, all>(), c), &values_[c][0]);
      });
    }
  }

  SUMFACT_INLINE void interpolate_transposed() {
    if constexpr (first != last) {
      repeat<Out::components>([&](int c) {
        multiply<Flow::transposed, Factor::interp>(values_[c], in_tile<last>(line<last, all>(), c));
      });
      interpolate_between<Flow::transposed>();
    }
  }

  /// Tile d is differentiated along axis d.
  template <Flow flow>
  SUMFACT_INLINE void differentiate_tiles() const {
    if constexpr (dim > 1) {
      team_.team_barrier();
      contract<flow, Factor::grad, 0, all>(0);
      if constexpr (dim == 3) {
        contract<flow, Factor::grad, 1, all>(1);
      }
      team_.team_barrier();
    }
  }

  SUMFACT_INLINE void differentiate() {
    repeat<In::components>([&](int c) {
      repeat<last>([&](int d) { copy_line<q>(values_[c], in_tile<last>(line<last, all>(), c, d)); });
    });
    differentiate_tiles<Flow::forward>();
    repeat<In::components>(
        [&](int c) { multiply<Flow::forward, Factor::grad>(values_[c], &slopes_[c][0]); });
  }

  SUMFACT_INLINE void differentiate_transposed() {
    repeat<Out::components>([&](int c) {
      multiply<Flow::transposed, Factor::grad>(slopes_[c], &values_[c][0],
                                               Out::values ? Update::add : Update::overwrite);
    });
    differentiate_tiles<Flow::transposed>();
    repeat<Out::components>([&](int c) {
      repeat<last>([&](int d) { add_line<q>(in_tile<last>(line<last, all>(), c, d), values_[c]); });
    });
  }

  SUMFACT_INLINE void apply_physics(int element, const Line& column) {
    repeat<q>([&](int k) {
      physics_(element, column.entry + k * ColumnPlan::power(q, last),
               [&](int c, int part) -> Scalar& {
                 return part == 0     ? values_[c][k]
                        : part == dim ? slopes_[c][k]
                                      : in_tile<last>(column, c, part - 1)[k];
               });
    });
  }

  const Team& team_;
  const Tables& tables_;
  const Physics& physics_;
  const Access& access_;
  Scalar* scratch_;
  int rank_;
  int places_[p] = {};
  Scalar values_[Physics::components][q] = {};
  Scalar slopes_[Physics::components][q] = {};  // The derivatives along the column.
};

}  // namespace sumfact::detail
