// The verbs of a tensor basis as device functions, for your own HIP or CUDA kernels. They take and
// return values in registers, and need no Kokkos. See `Slab` and `Flat` at the end of this file,
// and `Element` for their members.
#pragma once

#include <sumfact/hip/detail/spread.hpp>

namespace sumfact::hip {

/// The numbers of nodes (P) and points (Q) on one axis. An element traps unless they are those of
/// the basis that its tables come from.
template <int Nodes, int Points>
struct Axis {
  static constexpr int nodes = Nodes;    ///< The degree plus one.
  static constexpr int points = Points;  ///< The quadrature points.
};

// The reference shows `Element`, whose members are those of the public aliases.
/// \cond
namespace detail {

/// Collects a list of `Axis` types into a Shape.
template <class... Axes>
struct ShapeOf {
  static constexpr Shape shape = [] {
    Shape sizes{.dim = 0};
    ((sizes.nodes[sizes.dim] = Axes::nodes, sizes.points[sizes.dim++] = Axes::points), ...);
    return sizes;
  }();
};
/// \endcond

/// One element, whose first `Across` axes are spread over `threads` threads of a block. Use it
/// through the aliases `Slab` and `Flat`.
///
/// **Arrays** are a thread's own registers, and hold one component of the element. Nodes and points
/// are numbered with the first axis fastest. On thread t,
///
///     Nodes      u[k]      is node t + node_threads * k, if t < node_threads;
///     Points     uq[k]     is point t + point_threads * k, if t < point_threads;
///     Gradients  du[d][k]  is the derivative along axis d at that same point.
///
/// The inputs of other threads are ignored, and their outputs are unspecified. Every function
/// overwrites its output.
///
/// **Barriers.** Unless it says otherwise, a function calls `__syncthreads`, so every thread of the
/// block must call it together. A block may hold several elements, each with its own shared memory.
/// No thread may still be using that memory on entry, and none is on return, so bases that are
/// applied one after another can share it.
///
/// The functions allocate nothing. They trap, which ends the kernel with an error, if the tables
/// are not of the basis that they need.
template <class Scalar, int Across, class... Axes>
class Element {
  using Sized = ShapeOf<Axes...>;
  using Mapping = Spread<Scalar, Sized, Across>;
  using ByCollocation = SpreadByCollocation<Scalar, Sized, Across>;

  /// The most threads that HIP and CUDA allow in a block.
  static constexpr int block_thread_limit = 1024;

 public:
  static constexpr int dim = sizeof...(Axes);  ///< From 1 to 3.

  /// The threads that one element needs.
  static constexpr int threads = Sized::shape.largest_size(Across);

  /// The scalars of shared memory that one element needs.
  static constexpr int shared_size = threads;

  /// The same in bytes.
  static constexpr int shared_bytes = shared_size * static_cast<int>(sizeof(Scalar));

  static constexpr int node_threads = Sized::shape.size(0, Across);     ///< Those that hold nodes.
  static constexpr int point_threads = Sized::shape.size(dim, Across);  ///< Those that hold points.
  static constexpr int node_slots = Mapping::node_layers;    ///< The nodes of each such thread.
  static constexpr int point_slots = Mapping::point_layers;  ///< The points of each such thread.

  static_assert(threads <= block_thread_limit,
                "sumfact: this element needs more threads than a block has");

  using Nodes = Scalar[node_slots];            ///< A thread's nodal values.
  using Points = Scalar[point_slots];          ///< Its values at the points.
  using Gradients = Scalar[dim][point_slots];  ///< Its derivatives there.

  /// `tables` comes from TensorBasis::device_tables(), and `shared` points to `shared_size` scalars
  /// of shared memory. `thread` is this thread's number within the element. Threads of the block
  /// that belong to no element pass any number from `threads` up.
  __device__ Element(const DeviceTables<Scalar>& tables, Scalar* shared, int thread)
      : tables_(tables), exchange_{shared, thread} {
    require(tables.dim == dim);
    for_each_axis([&]<int D>(Along<D>) {
      constexpr int nodes = Sized::shape.nodes[D];
      constexpr int points = Sized::shape.points[D];
      require(tables.axis[D].num_nodes == nodes && tables.axis[D].num_points == points);
    });
  }

  /// Evaluates a field at the quadrature points.
  __device__ __forceinline__ void interp(const Nodes& u, Points& uq) const {
    forward<Op::interp, 1>(u, &uq);
  }

  /// Evaluates its derivatives along the axes of the reference element, at the quadrature points.
  __device__ __forceinline__ void grad(const Nodes& u, Gradients& du) const {
    forward<Op::grad, dim>(u, du);
  }

  /// The adjoint of `interp`. It applies no quadrature weights.
  __device__ __forceinline__ void interp_transpose(const Points& uq, Nodes& u) const {
    transposed<Op::interp_transpose, 1>(&uq, u);
  }

  /// The adjoint of `grad`, which sums over directions as well as points.
  __device__ __forceinline__ void grad_transpose(const Gradients& du, Nodes& u) const {
    transposed<Op::grad_transpose, dim>(du, u);
  }

  /// Does what `interp` does, for a basis whose B is the identity. It is a copy, with no barrier.
  __device__ __forceinline__ void collocated_interp(const Nodes& u, Points& uq) const {
    static_assert(((Axes::nodes == Axes::points) && ...), "sumfact: collocation needs P = Q");
    for_each_axis([&]<int D>(Along<D>) {
      // Each thread looks at one entry of the diagonal of B.
      constexpr unsigned nodes = Sized::shape.nodes[D];
      const Scalar miss = tables_.axis[D].interp[exchange_.thread % nodes * (nodes + 1)] - 1;
      require(miss * miss < Scalar(1e-12));
    });
    copy_line<point_slots>(u, uq);
  }

  /// Does what `interp_transpose` does, for such a basis. It too is a copy, with no barrier.
  __device__ __forceinline__ void collocated_interp_transpose(const Points& uq, Nodes& u) const {
    collocated_interp(uq, u);
  }

  /// Computes the gradient from the values at the points, with one contraction for each axis.
  /// Applied to the result of `interp` it gives that of `grad`, so where B is the identity it
  /// replaces `grad`. It needs the `collocated_grad` table of every axis.
  __device__ __forceinline__ void collocated_grad(const Points& uq, Gradients& du) const {
    require_collocated_grad();
    ByCollocation mapping{{tables_, exchange_}, du};
    copy_line<point_slots>(uq, mapping.values.points[0]);
    differentiate_each_axis<Flow::forward>(mapping);
  }

  /// The adjoint of `collocated_grad`, which needs the same tables. Followed by `interp_transpose`,
  /// it gives the result of `grad_transpose`.
  __device__ __forceinline__ void collocated_grad_transpose(const Gradients& du, Points& uq) const {
    require_collocated_grad();
    Gradients given;
    for_each_axis([&]<int D>(Along<D>) { copy_line<point_slots>(du[D], given[D]); });
    ByCollocation mapping{{tables_, exchange_}, given};
    differentiate_each_axis<Flow::transposed>(mapping);
    copy_line<point_slots>(mapping.values.points[0], uq);
  }

  /// Gives the quadrature weights of this thread's points. It has no barrier.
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
  /// Passes an axis to a lambda as a compile-time constant.
  template <int D>
  struct Along {};

  template <int D = 0, class Visit>
  __device__ __forceinline__ static void for_each_axis(const Visit& visit) {
    if constexpr (D < dim) {
      visit(Along<D>{});
      for_each_axis<D + 1>(visit);
    }
  }

  __device__ __forceinline__ static void require(bool condition) {
    if (!condition) {
      trap();
    }
  }

  __device__ __forceinline__ void require_collocated_grad() const {
    for_each_axis([&]<int D>(Along<D>) { require(tables_.axis[D].collocated_grad != nullptr); });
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

/// \cond
}  // namespace detail
/// \endcond

/// An element with a thread for each entry of the first two axes. In 3D, each thread holds a column
/// along the third. `Axes` are one to three `Axis` types.
template <class Scalar, class... Axes>
using Slab = detail::Element<Scalar, 2, Axes...>;

/// An element with a thread for each node or point, of which there may be at most 1024 at any stage
/// of a contraction. Two bases with the same points hold a given point on the same thread.
template <class Scalar, class... Axes>
using Flat = detail::Element<Scalar, 3, Axes...>;

}  // namespace sumfact::hip
