// A tensor basis as device functions, for users' own HIP or CUDA kernels. Needs no Kokkos.
#pragma once

#include <sumfact/hip/detail/spread.hpp>

namespace sumfact::hip {

/// The sizes of one axis, which must be those of the basis that the tables come from.
template <int Nodes, int Points>
struct Axis {
  static constexpr int nodes = Nodes;
  static constexpr int points = Points;
};

namespace detail {

template <class... Axes>
struct ShapeOf {
  static constexpr Shape shape = [] {
    Shape sizes{.dim = 0};
    ((sizes.nodes[sizes.dim] = Axes::nodes, sizes.points[sizes.dim++] = Axes::points), ...);
    return sizes;
  }();
};

/// One element, spread over `threads` threads of a block. Use it as `Slab` or `Flat`.
///
/// Thread t < node_threads holds node t + node_threads * k in slot k of its `Nodes`, and likewise
/// for points. Other threads' inputs are ignored and their outputs unspecified.
///
/// The functions hold barriers, so every thread of the block must call them together. A block may
/// hold several elements, each with its own shared memory. That memory must be idle on entry, and
/// is idle again on return: bases that take turns can share it.
template <class Scalar, int Across, class... Axes>
class Element {
  using Sized = ShapeOf<Axes...>;
  using Mapping = Spread<Scalar, Sized, Across>;
  using ByCollocation = SpreadByCollocation<Scalar, Sized, Across>;

 public:
  static constexpr int dim = sizeof...(Axes);
  static constexpr int threads = Sized::shape.largest_size(Across);
  static constexpr int shared_size = threads;  ///< In scalars.
  static constexpr int shared_bytes = shared_size * static_cast<int>(sizeof(Scalar));
  static constexpr int node_threads = Sized::shape.size(0, Across);
  static constexpr int point_threads = Sized::shape.size(dim, Across);
  static constexpr int node_slots = Mapping::node_layers;
  static constexpr int point_slots = Mapping::point_layers;
  static_assert(threads <= 1024, "sumfact: this element needs more threads than a block has");

  using Nodes = Scalar[node_slots];
  using Points = Scalar[point_slots];
  using Gradients = Scalar[dim][point_slots];

  /// `thread` counts within the element. Threads of the block that belong to no element pass any
  /// number from `threads` up.
  __device__ Element(const DeviceTables<Scalar>& tables, Scalar* shared, int thread)
      : tables_(tables), exchange_{shared, thread} {}

  __device__ __forceinline__ void interp(const Nodes& u, Points& uq) const {
    forward<Op::interp, 1>(u, &uq);
  }

  __device__ __forceinline__ void grad(const Nodes& u, Gradients& du) const {
    forward<Op::grad, dim>(u, du);
  }

  __device__ __forceinline__ void interp_transpose(const Points& uq, Nodes& u) const {
    transposed<Op::interp_transpose, 1>(&uq, u);
  }

  __device__ __forceinline__ void grad_transpose(const Gradients& du, Nodes& u) const {
    transposed<Op::grad_transpose, dim>(du, u);
  }

  /// `interp` where B is the identity: a copy, with no barrier.
  __device__ __forceinline__ void collocated_interp(const Nodes& u, Points& uq) const {
    static_assert(((Axes::nodes == Axes::points) && ...), "sumfact: collocation needs P = Q");
    copy_line<point_slots>(u, uq);
  }

  __device__ __forceinline__ void collocated_interp_transpose(const Points& uq, Nodes& u) const {
    collocated_interp(uq, u);
  }

  /// The gradient from values at the points, in one contraction for each axis. It is `grad` where B
  /// is the identity, and follows `interp` elsewhere. Every axis must have a `collocated_grad`
  /// table.
  __device__ __forceinline__ void collocated_grad(const Points& uq, Gradients& du) const {
    ByCollocation mapping{{tables_, exchange_}, du};
    copy_line<point_slots>(uq, mapping.values.points[0]);
    differentiate_each_axis<Flow::forward>(mapping);
  }

  __device__ __forceinline__ void collocated_grad_transpose(const Gradients& du, Points& uq) const {
    Gradients given;
    for_each_axis([&]<int D>(Along<D>) { copy_line<point_slots>(du[D], given[D]); });
    ByCollocation mapping{{tables_, exchange_}, given};
    differentiate_each_axis<Flow::transposed>(mapping);
    copy_line<point_slots>(mapping.values.points[0], uq);
  }

  /// The quadrature weights of this thread's points. Holds no barrier.
  __device__ __forceinline__ void weights(Points& w) const {
    SUMFACT_UNROLL
    for (int slot = 0; slot < point_slots; ++slot) {
      int point = modulo(exchange_.thread, point_threads) + slot * point_threads;
      w[slot] = 1;
      for_each_axis([&]<int D>(Along<D>) {
        constexpr int count = Sized::shape.points[D];
        w[slot] *= tables_.axis[D].weights[modulo(point, count)];
        point = quotient(point, count);
      });
    }
  }

 private:
  template <int D>
  struct Along {};

  template <int D = 0, class Visit>
  __device__ __forceinline__ static void for_each_axis(const Visit& visit) {
    if constexpr (D < dim) {
      visit(Along<D>{});
      for_each_axis<D + 1>(visit);
    }
  }

  template <Op op, int Directions>
  __device__ __forceinline__ void forward(const Nodes& u, Points* out) const {
    Mapping mapping{tables_, exchange_};
    copy_line<node_slots>(u, mapping.partials[0]);
    sweep<op>(mapping);
    SUMFACT_UNROLL
    for (int d = 0; d < Directions; ++d) {
      copy_line<point_slots>(mapping.points[d], out[d]);
    }
  }

  template <Op op, int Directions>
  __device__ __forceinline__ void transposed(const Points* in, Nodes& u) const {
    Mapping mapping{tables_, exchange_};
    SUMFACT_UNROLL
    for (int d = 0; d < Directions; ++d) {
      copy_line<point_slots>(in[d], mapping.points[d]);
    }
    sweep<op>(mapping);
    copy_line<node_slots>(mapping.partials[0], u);
  }

  DeviceTables<Scalar> tables_;
  Exchange<Scalar> exchange_;
};

}  // namespace detail

/// A thread for each entry of the first two axes, holding a column along the third.
template <class Scalar, class... Axes>
using Slab = detail::Element<Scalar, 2, Axes...>;

/// A thread for each node or point. Bases with the same points hold a point on the same thread.
template <class Scalar, class... Axes>
using Flat = detail::Element<Scalar, 3, Axes...>;

}  // namespace sumfact::hip
