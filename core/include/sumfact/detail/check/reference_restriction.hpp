// The gather and the scatter of every check. They share no code with node access, so that a fault
// there cannot hide in the reference too.
#pragma once

#include <span>
#include <vector>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// The entries of a vector as (unknown, comp), row-major.
using HostVector = std::vector<double>;

/// A copy of a restriction on the host.
struct ReferenceRestriction {
  /// One component of one element, in a vector with `components` at each unknown.
  struct Item {
    Index element;
    int component;
    int components;
  };

  int unknowns;
  int nodes;
  std::vector<int> indices;        ///< (element, node)
  std::vector<signed char> signs;  ///< (comp, element, node), where comp or all may be left out.

  /// Appends the item's value at each node to `nodal`. A constrained node has 0.
  void gather(Item item, const HostVector& x, std::vector<double>& nodal) const;

  /// Adds the item's `nodal` values to `y`, and returns the entries that it added to.
  std::vector<Index> scatter(Item item, std::span<const double> nodal, HostVector& y) const;
};

}  // namespace sumfact::detail
