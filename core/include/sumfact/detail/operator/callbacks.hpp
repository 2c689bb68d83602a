// Where the library's SIMD sweeps meet the code that a user's source file compiles.
#pragma once

#include <cstdint>
#include <span>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// One component at the nodes of some elements, in packs of `lanes` elements.
template <class Scalar>
struct NodePacks {
  int first_element;
  int elements;
  int component;
  int nodes;
  int lanes;  ///< A power of two.
  Scalar* data;

  /// The first node of the `k`th element. Its others follow `lanes` apart.
  Scalar* of(int k) const { return data + (k & -lanes) * nodes + (k & (lanes - 1)); }
};

/// Some points of some elements, as (element, component, part, point). The points are adjacent, as
/// they are in the data that physics reads, so that a compiler can vectorize over them.
template <class Scalar>
struct PointRows {
  /// Whole packs, and no power of two, at which the rows would compete for the sets of a cache.
  static constexpr int row_length = 80;

  int first_element;
  int elements;
  int first_point;
  int points;
  Scalar* data;
};

template <class Scalar>
class PackCallbacks {
 public:
  virtual void gather(const NodePacks<Scalar>& packs) const = 0;
  virtual void apply_physics(const PointRows<Scalar>& rows) const = 0;
  virtual void scatter(const NodePacks<Scalar>& packs) const = 0;

  /// Addresses that gather and scatter will soon want for these elements. Returns how many.
  virtual int list_lines(Index first, Index end, std::span<std::uintptr_t> room) const = 0;

 protected:
  ~PackCallbacks() = default;
};

}  // namespace sumfact::detail
