// Finds the maps of a mesh's elements, as maps.hpp lays them out, from their Jacobians and the
// positions of their points. This runs on the host, once for each Geometry.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>

namespace sumfact::detail {

/// As in "element 3 (on face 7)".
std::string name_of(FaceName name);

/// An element's shape basis applied to its coordinates.
struct MappedElement {
  std::span<const double> coordinates;  ///< (dir, node)
  std::span<const double> positions;    ///< (dir, point)
  std::span<const double> jacobians;    ///< (dir, axis, point)
  FaceName name{};                      ///< For messages.
};

/// The offsets of a dense basis's points from their mean, as (axis, point). Its tables give them
/// if it can represent the reference coordinates. Otherwise these are numbers that fit no element.
std::vector<double> offsets_of_points(const DenseData& basis);

/// Collects the maps of one element after another.
template <class Scalar>
class MapBuilder {
 public:
  /// `shape` is the oracle of the shape basis. A face is an element that has been turned as
  /// faces/turn.hpp says.
  MapBuilder(const Oracle& shape, ElementSizes sizes, bool on_faces);

  /// The simplest kind that the element is, to the rounding of its coordinates.
  MapKind kind_of(const MappedElement& element) const;

  /// Appends the map of an element, as one of a kind that it is. Throws std::invalid_argument if it
  /// is degenerate or tangled.
  void add(const MappedElement& element, MapKind kind);

  /// Appends maps that have these positions (dir, point), but leave gradients as they are.
  /// `measures` has the volume at each point, and on a face then the normal as (dir, point).
  void add_sites(std::span<const double> positions, std::span<const double> measures);

  void clear();

  /// How far rounding may move coordinate `i` of a position, or its derivatives.
  double rounding(const MappedElement& element, int i) const {
    return larger_gain() * unit_rounding(element, i);
  }

  const std::vector<MapHandle>& handles() const { return handles_; }
  const std::vector<Scalar>& entries() const { return entries_; }
  std::vector<Scalar> rule() const { return {rule_.begin(), rule_.end()}; }

 private:
  double larger_gain() const { return std::max(value_gain_, gradient_gain_); }
  double unit_rounding(const MappedElement& element, int i) const;
  void check(const MappedElement& element) const;
  void add_affine(const MappedElement& element);

  /// Those of a multilinear map, as MapEntries numbers them. Only the sets of up to `most_axes`
  /// axes get one that is not zero.
  using Coefficients = std::array<double, max_dim << max_dim>;
  Coefficients fit(const MappedElement& element, int most_axes) const;
  bool matches(const MappedElement& element, const Coefficients& coefficients) const;

  /// The product of a point's offsets along a set of axes.
  double monomial(int axes, int point) const { return monomials_[axes * sizes_.points + point]; }

  /// Appends a map for each point, with these positions and otherwise zero. Returns the first.
  Scalar* add_curved(std::span<const double> positions);

  ElementSizes sizes_;
  MapEntries layout_;
  double value_gain_;         // By how much the basis can magnify errors in coordinates,
  double gradient_gain_;      // and by how much its derivatives can.
  std::vector<double> rule_;  // As in Maps.
  std::vector<double> monomials_;
  std::vector<MapHandle> handles_;
  std::vector<Scalar> entries_;
};

}  // namespace sumfact::detail
