// The interfaces between the parts of an operator on a host. The library's SIMD sweeps call back
// for the gather and the scatter, and into the user's source file for the physics.
#pragma once

#include <cstdint>
#include <span>

#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/node_access.hpp>

namespace sumfact::detail {

/// The inputs of the physics at some points of some elements, which it replaces with its outputs.
///
/// They are ordered (element, plane, point), with the planes of signature.hpp. The points of a row
/// are adjacent, as they are in the user's own point data, so that a compiler can vectorize the
/// physics over them.
template <class Scalar>
struct PointRows {
  /// The most points in a row, and the distance between rows. It is a whole number of packs of any
  /// width. It is not a power of two, which would make the rows compete for the same sets of a
  /// cache.
  static constexpr int row_length = 80;

  int first_element;
  int elements;
  Index first_point;
  int points;
  Scalar* data;
};

/// Several threads call this at once.
template <class Scalar>
class RowPhysics {
 public:
  /// Calls the physics at each point of the rows.
  virtual void apply_to_rows(const PointRows<Scalar>& rows, const Maps<Scalar>& maps) const = 0;

 protected:
  ~RowPhysics() = default;
};

/// The vectors of one apply. Several threads call this at once.
template <class Scalar>
class PackAccess {
 public:
  /// Fills a tile from the unknowns of an input.
  virtual void gather(int field, const NodePacks<Scalar>& packs) const = 0;

  /// Passes the results in a tile on to the unknowns of an output.
  virtual void scatter(int field, const NodePacks<Scalar>& packs) const = 0;

  /// Lists the cache lines of unknowns and indices to prefetch for the elements from `first` to
  /// before `end`. Writes as many of their addresses as fit, and returns how many it wrote.
  virtual int list_lines(Index /*first*/, Index /*end*/, std::span<std::uintptr_t> /*room*/) const {
    return 0;
  }

 protected:
  ~PackAccess() = default;
};

}  // namespace sumfact::detail
