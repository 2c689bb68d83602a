// The slab and flat mappings. Both give each thread one entry of the first `Across` axes, and
// contract those axes through shared memory. Flat spreads every axis so. Slab spreads two, and
// keeps a column of layers along the third in each thread's registers.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/sweep.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// The threads of one element, and the words of shared memory that they exchange values through.
template <class Scalar>
struct Exchange {
  Scalar* shared;
  int thread;
};

/// to += table * from, along `Axis` of `Sized::shape`. `entries` is the forward table, row-major.
template <class Sized, int Across, int Axis, Flow flow, class Scalar>
__device__ __forceinline__ void contract_spread(Exchange<Scalar> exchange, const Scalar* entries,
                                                const Scalar* from, Scalar* to) {
  constexpr Shape shape = Sized::shape;
  constexpr int p = shape.nodes[Axis];
  constexpr int q = shape.points[Axis];
  constexpr bool forward = flow == Flow::forward;
  using Table = FixedTable<const Scalar*, forward ? q : p, forward ? p : q, Form::general,
                           forward ? p : 1, forward ? 1 : p>;
  const Table table{entries};

  if constexpr (Axis >= Across) {
    table.accumulate(from, to);
  } else {
    constexpr int inner = shape.size(Axis, Axis);
    constexpr int writers = shape.size(forward ? Axis : Axis + 1, Across);
    constexpr int readers = shape.size(forward ? Axis + 1 : Axis, Across);
    constexpr int layers = shape.size(Axis) / shape.size(Axis, Across);
    // Longer columns do not fit the registers of so wide a block, unrolled or not.
    [[maybe_unused]] constexpr int unrolled = layers <= 20 ? layers : 1;

    const int thread = exchange.thread;
    const int above = quotient(thread, inner);
    const int first = modulo(thread, inner) + quotient(above, Table::rows) * inner * Table::columns;
    SUMFACT_UNROLL_BY(unrolled)
    for (int layer = 0; layer < layers; ++layer) {
      if (thread < writers) {
        exchange.shared[thread] = from[layer];
      }
      __syncthreads();
      if (thread < readers) {
        to[layer] = add_dot<Table::columns>(to[layer], table.row(modulo(above, Table::rows)),
                                            Strided<const Scalar*>{exchange.shared + first, inner});
      }
      __syncthreads();
    }
  }
}

/// The shape of the collocated derivative of a basis.
template <class Sized>
struct AtPoints {
  static constexpr Shape shape = Sized::shape.at_points();
};

/// The mapping that sweep.hpp drives. The caller fills the registers at one end, runs a sweep, and
/// reads those at the other. `Sized` gives `shape`.
template <class Scalar, class Sized, int Across>
struct Spread {
  static constexpr int dim = Sized::shape.dim;
  static constexpr int node_layers = Sized::shape.num_nodes() / Sized::shape.size(0, Across);
  static constexpr int point_layers = Sized::shape.num_points() / Sized::shape.size(dim, Across);

  const DeviceTables<Scalar>& tables;
  Exchange<Scalar> exchange;
  Scalar partials[dim][node_layers] = {};  ///< The first of them is the nodes.

  /// The components of a gradient, or the values in `points[0]`.
  Scalar points[dim][point_layers] = {};

  template <class Step>
  __device__ __forceinline__ void contract(Step /*step*/) {
    constexpr int axis = Step::axis;
    constexpr bool last = axis + 1 == dim;
    constexpr bool forward = Step::flow == Flow::forward;
    Scalar* const low = partials[axis];
    Scalar* const high = last ? points[Step::direction] : partials[last ? axis : axis + 1];
    if constexpr (Step::update == Update::overwrite) {
      clear<(forward && last ? point_layers : node_layers)>(forward ? high : low);
    }
    const Scalar* const entries =
        Step::factor == Factor::grad ? tables.axis[axis].grad : tables.axis[axis].interp;
    contract_spread<Sized, Across, axis, Step::flow>(exchange, entries, forward ? low : high,
                                                     forward ? high : low);
  }
};

/// The same for a gradient by collocation, which needs the values at the points beside it.
template <class Scalar, class Sized, int Across>
struct SpreadByCollocation {
  using Direct = Spread<Scalar, Sized, Across>;

  static constexpr int dim = Direct::dim;
  static constexpr int point_layers = Direct::point_layers;

  Direct values;
  Scalar (&gradient)[dim][point_layers];

  template <Flow flow>
  __device__ __forceinline__ void interpolate() {
    if constexpr (!Sized::shape.collocated) {
      sweep<interpolation<flow>>(values);
    } else if constexpr (flow == Flow::forward) {
      copy_line<point_layers>(values.partials[0], values.points[0]);
    } else {
      copy_line<point_layers>(values.points[0], values.partials[0]);
    }
  }

  template <Flow flow, int Axis>
  __device__ __forceinline__ void differentiate(Derivative<flow, Axis> /*step*/) {
    constexpr bool forward = flow == Flow::forward;
    Scalar* const to = forward ? gradient[Axis] : values.points[0];
    if constexpr (forward || Axis + 1 == dim) {
      clear<point_layers>(to);
    }
    contract_spread<AtPoints<Sized>, Across, Axis, flow>(
        values.exchange, values.tables.axis[Axis].collocated_grad,
        forward ? values.points[0] : gradient[Axis], to);
  }
};

}  // namespace sumfact::hip::detail
