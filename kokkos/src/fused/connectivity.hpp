#pragma once

#include <sumfact/detail/device.hpp>
#include <sumfact/restriction.hpp>

namespace sumfact::detail {

/// All that a Restriction owns. A place is an element's node, counted across elements.
template <class Exec>
struct Connectivity {
  template <class T>
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  int device = 0;
  int elements = 0;
  int nodes = 0;
  int unknowns = 0;
  bool one_to_one = false;  ///< Every unknown has exactly one place.
  View<int> indices;        ///< By place, as IndexedAccess has them.

  // The places of unknown u are places(starts(u)) to places(starts(u + 1) - 1), ascending. Both are
  // empty unless the scatter is repeatable and some unknown has several places.
  View<Index> starts;
  View<Index> places;

  // See Fresh. Both are empty on a GPU.
  View<Index> fresh_starts;
  View<int> fresh_groups;
};

}  // namespace sumfact::detail
