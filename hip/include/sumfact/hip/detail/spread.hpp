// The slab and flat mappings, which the library's kernels and the public device functions share.
//
// Both spread the first `Across` axes of an element over threads, with one thread for each entry,
// and contract those axes through shared memory. Flat spreads every axis. Slab spreads two, so a 3D
// element is a stack of planes, called layers here, and each thread keeps its entry of every layer
// in registers. It contracts the third axis without help from other threads.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/sweep.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/hip/detail/vendor.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// What a thread needs to exchange values with the other threads of its element.
template <class Scalar>
struct Exchange {
  Scalar* shared;  ///< The element's shared memory, with one scalar for each of its threads.
  int thread;      ///< This thread's number within the element.
};

/// Computes to += table * from along `Axis` of `Sized::shape`. `from` and `to` are this thread's
/// registers, with one value for each layer. `entries` is the row-major table from nodes to points,
/// which a transposed flow reads with its strides swapped.
///
/// Along an axis that is spread over threads this holds barriers, so the whole block must call it.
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
    // A layer has `writers` entries before the contraction and `readers` after it. Consecutive
    // entries of a line lie `inner` apart in both.
    constexpr int inner = shape.size(Axis, Axis);
    constexpr int writers = shape.size(forward ? Axis : Axis + 1, Across);
    constexpr int readers = shape.size(forward ? Axis + 1 : Axis, Across);
    constexpr int layers = shape.size(Axis) / shape.size(Axis, Across);
    // Unrolling is what keeps the layers in registers. An element with more layers than this has so
    // wide a block that they do not fit there anyway.
    constexpr int max_unrolled_layers = 20;
    [[maybe_unused]] constexpr int unrolled = layers <= max_unrolled_layers ? layers : 1;

    // This thread computes one entry of the result, from the input line that starts at `first`.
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

/// The mapping that `sweep` drives. The caller fills the registers at one end (the nodes or the
/// points), runs the sweep, and reads the registers at the other end. `Sized::shape` gives the
/// sizes.
template <class Scalar, class Sized, int Across>
struct Spread {
  static constexpr int dim = Sized::shape.dim;
  static constexpr int node_layers = Sized::shape.num_nodes() / Sized::shape.size(0, Across);
  static constexpr int point_layers = Sized::shape.num_points() / Sized::shape.size(dim, Across);

  const DeviceTables<Scalar>& tables;
  Exchange<Scalar> exchange;

  /// This thread's entries of partial results 0 to dim - 1, of which the first is the nodes. All
  /// have as many layers as the nodes, because the third axis is contracted last.
  Scalar partials[dim][node_layers] = {};

  /// This thread's entries at the points: each direction of a gradient, or the values in
  /// `points[0]`.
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

/// The mapping that `sweep_by_collocation` drives. The values at the points are an intermediate
/// result here and occupy `values.points[0]`, so the gradient has registers of its own, which the
/// caller provides.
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
    // A transpose sums all directions into the values, and starts with the last axis.
    if constexpr (forward || Axis + 1 == dim) {
      clear<point_layers>(to);
    }
    contract_spread<AtPoints<Sized>, Across, Axis, flow>(
        values.exchange, values.tables.axis[Axis].collocated_grad,
        forward ? values.points[0] : gradient[Axis], to);
  }
};

}  // namespace sumfact::hip::detail
