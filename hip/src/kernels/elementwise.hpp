// The slab and flat kernels: load an element into registers, call the public device function,
// store.
#pragma once

#include <sumfact/hip/element.hpp>

#include "kernels/spec.hpp"

namespace sumfact::hip::detail {

template <class Kernel, int Remaining = Kernel::shape.dim, class... Axes>
struct ElementOf {
  using Next = Axis<Kernel::shape.nodes[Remaining - 1], Kernel::shape.points[Remaining - 1]>;
  using Type = typename ElementOf<Kernel, Remaining - 1, Next, Axes...>::Type;
};

template <class Kernel, class... Axes>
struct ElementOf<Kernel, 0, Axes...> {
  using Type = Element<typename Kernel::Scalar, Kernel::spec.across(), Axes...>;
};

/// `Kernel` gives `Scalar`, `shape` and `spec`.
template <class Kernel>
class Elementwise {
  using Scalar = typename Kernel::Scalar;
  using Basis = typename ElementOf<Kernel>::Type;

  static constexpr Spec spec = Kernel::spec;
  static constexpr Op op = spec.op;
  static constexpr int items = spec.items;
  static constexpr int directions = spec.shape.directions(op);

 public:
  using Tables = DeviceTables<Scalar>;

  __device__ Elementwise(const Chunk<Scalar>& chunk, const Tables& tables, Scalar* tile)
      : chunk_(chunk),
        item_(smaller(quotient(static_cast<int>(threadIdx.x), Basis::threads), items - 1)),
        thread_(static_cast<int>(threadIdx.x) - item_ * Basis::threads),
        basis_(tables, tile + item_ * Basis::shared_size, thread_) {}

  __device__ __forceinline__ void run() const {
    typename Basis::Nodes nodes;
    typename Basis::Gradients points;
    if constexpr (flow_of(op) == Flow::forward) {
      load<Basis::node_threads>(chunk_.in, nodes);
      forward(nodes, points);
      SUMFACT_UNROLL
      for (int d = 0; d < directions; ++d) {
        store<Basis::point_threads>(chunk_.out.along(d), points[d]);
      }
    } else {
      SUMFACT_UNROLL
      for (int d = 0; d < directions; ++d) {
        load<Basis::point_threads>(chunk_.in.along(d), points[d]);
      }
      transposed(points, nodes);
      store<Basis::node_threads>(chunk_.out, nodes);
    }
  }

 private:
  __device__ __forceinline__ void forward(const typename Basis::Nodes& nodes,
                                          typename Basis::Gradients& points) const {
    if constexpr (op == Op::interp) {
      basis_.interp(nodes, points[0]);
    } else if constexpr (spec.shape.collocated) {
      basis_.collocated_grad(nodes, points);
    } else if constexpr (spec.through_points) {
      typename Basis::Points values;
      basis_.interp(nodes, values);
      basis_.collocated_grad(values, points);
    } else {
      basis_.grad(nodes, points);
    }
  }

  __device__ __forceinline__ void transposed(const typename Basis::Gradients& points,
                                             typename Basis::Nodes& nodes) const {
    if constexpr (op == Op::interp_transpose) {
      basis_.interp_transpose(points[0], nodes);
    } else if constexpr (spec.shape.collocated) {
      basis_.collocated_grad_transpose(points, nodes);
    } else if constexpr (spec.through_points) {
      typename Basis::Points values;
      basis_.collocated_grad_transpose(points, values);
      basis_.interp_transpose(values, nodes);
    } else {
      basis_.grad_transpose(points, nodes);
    }
  }

  template <int Threads, int Slots, class T, class Visit>
  __device__ __forceinline__ void for_each_word(const Field<T>& field, const Visit& visit) const {
    if (item_ < chunk_.items && thread_ < Threads) {
      const Strided<T*, Index> column{field.data + item_ * field.item + thread_ * field.entry,
                                      Threads * field.entry};
      SUMFACT_UNROLL
      for (int slot = 0; slot < Slots; ++slot) {
        visit(slot, column[slot]);
      }
    }
  }

  template <int Threads, int Slots>
  __device__ __forceinline__ void load(const Field<const Scalar>& field,
                                       Scalar (&values)[Slots]) const {
    clear<Slots>(values);
    for_each_word<Threads, Slots>(field, [&](int slot, Scalar word) { values[slot] = word; });
  }

  template <int Threads, int Slots>
  __device__ __forceinline__ void store(const Field<Scalar>& field, Scalar (&values)[Slots]) const {
    if (chunk_.update == Update::add) {
      for_each_word<Threads, Slots>(field, [&](int slot, Scalar word) { values[slot] += word; });
    }
    for_each_word<Threads, Slots>(field, [&](int slot, Scalar& word) { word = values[slot]; });
  }

  Chunk<Scalar> chunk_;
  int item_;
  int thread_;
  Basis basis_;
};

}  // namespace sumfact::hip::detail
