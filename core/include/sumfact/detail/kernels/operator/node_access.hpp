// Node access: how every kernel gathers from a field's unknowns and scatters to them. An evaluator
// says only which nodes a thread holds. Indices, signs, constraints and atomics stay in here and in
// the `Field`, which is one of those in sumfact/detail/operator/access.hpp.
//
// A thread moves `Count` nodes together, so that their loads overlap. `nodes(k)` gives the
// ElementNode of each, and `values` has one component of them all.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

struct ElementNode {
  int element;
  Index node;

  /// One that does not exist only fills a thread's group. It must repeat one that does, so that its
  /// index can be loaded without a branch. It gathers zero, and scatters nothing.
  bool exists = true;

  /// A group of one.
  SUMFACT_INLINE ElementNode operator()(int /*k*/) const { return *this; }
};

/// What a restriction multiplies each entry by: 1, -1, or 0 where it is constrained. A kernel can
/// load it together with the index, since it is stored by element node and not by unknown.
struct Signs {
  const signed char* data;  ///< Null if all are 1.
  Index component;          ///< The stride, which is 0 unless a mask has components.

  /// Those of one component.
  Signs only(int c) const { return {data + c * component, 0}; }

  /// A constrained entry gives 0 even if it holds NaN.
  template <class Scalar>
  SUMFACT_INLINE Scalar times(Index element_node, int c, Scalar value) const {
    const signed char sign = data[element_node + c * component];
    return sign == 0 ? 0 : sign < 0 ? -value : value;
  }
};

/// Loads the indices, which all components share.
template <int Count, class Field, class Nodes>
SUMFACT_INLINE void locate_nodes(const Field& field, const Nodes& nodes, int* indices) {
  repeat<Count>([&](int k) { indices[k] = field.locate(nodes(k).element, nodes(k).node); });
}

/// Issues the loads of a gather. A kernel may start several before it finishes any.
template <int Count, class Field, class Nodes, class Scalar>
SUMFACT_INLINE void start_gather(const Field& field, const Nodes& nodes, const int* indices, int c,
                                 Scalar* values) {
  repeat<Count>([&](int k) {
    const ElementNode at = nodes(k);
    values[k] = at.exists ? field.read(at.element, c, at.node, indices[k]) : 0;
  });
}

/// What a gather makes of one value, if the node's unknown holds that.
template <class Field, class Scalar>
SUMFACT_INLINE Scalar as_gathered(const Field& field, ElementNode at, int c, Scalar value) {
  return field.signs.data == nullptr
             ? value
             : field.signs.times(field.position(at.element, at.node), c, value);
}

/// Does to the values of unknowns what the restriction does. That is its own transpose, so a
/// scatter starts with it. A field with no signs costs one branch for the whole group.
template <int Count, class Field, class Nodes, class Scalar>
SUMFACT_INLINE void finish_gather([[maybe_unused]] const Field& field,
                                  [[maybe_unused]] const Nodes& nodes,
                                  [[maybe_unused]] const int* indices, [[maybe_unused]] int c,
                                  [[maybe_unused]] Scalar* values) {
  if constexpr (Field::is_indexed) {
    if (field.signs.data == nullptr) {
      return;
    }
    if (field.marks_constraints) {
      repeat<Count>([&](int k) { values[k] = indices[k] < 0 ? 0 : values[k]; });
    } else {
      repeat<Count>([&](int k) { values[k] = as_gathered(field, nodes(k), c, values[k]); });
    }
  }
}

template <int Count, class Field, class Nodes, class Scalar>
SUMFACT_INLINE void gather_nodes(const Field& field, const Nodes& nodes, const int* indices, int c,
                                 Scalar* values) {
  start_gather<Count>(field, nodes, indices, c, values);
  finish_gather<Count>(field, nodes, indices, c, values);
}

/// It overwrites `values`.
template <int Count, class Field, class Nodes, class Scalar>
SUMFACT_INLINE void scatter_nodes(const Field& field, const Nodes& nodes, const int* indices, int c,
                                  Scalar* values) {
  finish_gather<Count>(field, nodes, indices, c, values);
  // AMD counts loads and writes together. A wait for an index between two writes would be a wait
  // for the first of them too, so all indices must have arrived before any write.
  int arrived[Count];
  copy_line<Count>(indices, arrived);
  finish_here<(Field::is_indexed ? Count : 0)>(arrived);
  field.with_writer([&](const auto& write) {
    repeat<Count>([&](int k) {
      if (const ElementNode at = nodes(k); at.exists) {
        write(at.element, c, at.node, arrived[k], values[k]);
      }
    });
  });
}

// The rest is for a host, whose SIMD sweeps move a whole tile at a time.

/// A tile with one component at the nodes of some consecutive elements. A pack holds one node of
/// `lanes` elements, so the scalars are ordered (pack of elements, node, lane).
template <class Scalar>
struct NodePacks {
  int first_element;
  int elements;
  int component;
  int nodes;
  int lanes;  ///< The width of a pack, which is a power of two.
  Scalar* data;

  /// The first node of element `first_element + k`. Its other nodes follow `lanes` apart.
  SUMFACT_INLINE Scalar* of(int k) const { return data + (k & -lanes) * nodes + (k & (lanes - 1)); }
};

/// Calls `visit(element, component, node, index, value)` on each entry of a tile. It may hold a
/// user's functors, which are inlined as in `apply_to_row`.
template <class Scalar, class Field, class Visit>
[[gnu::flatten]] void each_packed_node(const Field& field, NodePacks<Scalar> packs,
                                       const Visit& visit) {
  // An element's values lie a pack apart, so the elements take turns on a run of nodes whose packs
  // stay in the first level of cache.
  constexpr int run = 64;
  for (int begin = 0; begin < packs.nodes; begin += run) {
    const int end = smaller(begin + run, packs.nodes);
    for (int k = 0; k < packs.elements; ++k) {
      const int e = packs.first_element + k;
      Scalar* const first = packs.of(k);
#if !defined(__CUDACC__)  // nvcc does not know this pragma.
#pragma GCC unroll 4
#endif
      for (int node = begin; node < end; ++node) {
        visit(e, packs.component, node, field.locate(e, node), first[node * packs.lanes]);
      }
    }
  }
}

/// This is a pass of its own, so that the loops of a field with no signs hold no branch.
template <class Scalar, class Field>
void finish_packs([[maybe_unused]] const Field& field,
                  [[maybe_unused]] const NodePacks<Scalar>& packs) {
  if constexpr (Field::is_indexed) {
    if (field.signs.data != nullptr) {
      each_packed_node(field, packs, [&](int e, int c, int node, int /*index*/, Scalar& value) {
        value = field.signs.times(field.position(e, node), c, value);
      });
    }
  }
}

template <class Scalar, class Field>
void gather_packs(const Field& field, const NodePacks<Scalar>& packs) {
  each_packed_node(field, packs, [&](int e, int c, int node, int index, Scalar& value) {
    value = field.read(e, c, node, index);
  });
  finish_packs(field, packs);
}

template <class Scalar, class Field>
void scatter_packs(const Field& field, const NodePacks<Scalar>& packs) {
  finish_packs(field, packs);
  field.with_writer([&](const auto& write) { each_packed_node(field, packs, write); });
}

}  // namespace sumfact::detail
