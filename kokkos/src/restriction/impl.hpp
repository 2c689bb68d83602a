#pragma once

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/restriction.hpp>

namespace sumfact::detail {

/// All that a Restriction owns. Its size follows that of the indices, however many unknowns there
/// are. An *element node* is one node of one element, numbered element * nodes + node.
template <class Exec>
struct RestrictionImpl {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  int device = 0;
  int elements = 0;
  int nodes = 0;
  int unknowns = 0;
  bool one_to_one = false;  ///< Every unknown has exactly one element node.
  View<int> indices;        ///< By element node, as IndexedAccess has them.

  // The transpose of the indices, in compressed rows: row r has the element nodes from
  // row_nodes(row_starts(r)) to before row_nodes(row_starts(r + 1)), ascending. All are empty
  // unless the scatter is repeatable and some unknown has several element nodes.
  View<Index> row_starts;
  View<Index> row_nodes;
  View<int> row_unknowns;  ///< The unknown of each row. Empty if there is a row for every unknown.

  // See PrefetchList. Both are empty on a GPU.
  View<Index> prefetch_starts;
  View<int> prefetch_groups;
};

}  // namespace sumfact::detail
