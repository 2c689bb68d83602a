// What the result of an operator should be. It gathers, evaluates, maps and scatters on the host by
// the reference of each basis. It shares with the engines only the indices and signs of the
// restrictions, the reorienting of elements at faces, and the call of the physics, in which the
// measure multiplies the outputs.
//
// Nothing is known of how a user's physics magnifies rounding errors, so that is measured: the
// physics runs again on inputs that are moved by as much as rounding can move them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/check/reference_geometry.hpp>
#include <sumfact/detail/check/reference_restriction.hpp>

namespace sumfact::detail {

/// One subfield of an input or output, on the host.
struct ReferenceField {
  int vector;  ///< Among x, or among y. Consecutive subfields may share one.
  Oracle oracle;
  ElementSizes sizes;
  ReferenceRestriction restriction;
  int side;             ///< It is 1 on the second side of an interior face.
  FunctionSpace space;  ///< Of its field if it is the first direction of a vector.
};

/// Point data that are written, an integral or a maximum. The reference takes each for a vector
/// whose components are its entries. Point data have an unknown for each (row, point), and a total
/// has one.
struct ReferenceDirect {
  ArgumentKind kind;
  int entries;
  Index rows = 1;
  Index points = 1;
};

/// An output as the reference has it, before it is added to anything.
struct ExpectedVector {
  HostVector values;
  HostVector tolerances;   ///< Infinite where it is not known, or not finite.
  std::vector<int> terms;  ///< For each unknown, the element nodes that were summed.

  std::vector<bool> reached{};  ///< For each entry, whether anything was added to it.
  Index not_finite = 0;         ///< The components of elements whose results are not.
  ArgumentKind kind = ArgumentKind::field;
};

/// Where the points of an operator are.
struct ReferencePoints {
  Sites sites = Sites::quadrature;
  Index slots = 0;              ///< Of an element, unless the points are ragged.
  std::vector<Index> bounds{};  ///< As in Cloud.

  /// The coordinates of arbitrary points. They may have moved since the last check.
  std::function<double(Index element, int axis, Index point)> coordinate{};

  Index first(Index e) const { return sites == Sites::ragged ? bounds[e] : 0; }

  Index count(Index e) const {
    return sites == Sites::quadrature ? slots
           : sites == Sites::ragged   ? bounds[e + 1] - bounds[e]
                                      : bounds[e];
  }

  /// Where the points of element `e` start in a plane that starts at element `from`.
  Index offset(Index from, Index e) const {
    return sites == Sites::ragged ? bounds[e] - bounds[from] : (e - from) * slots;
  }
};

/// The elements of a geometry, or those on one side of its faces, as they are when a check runs.
struct ReferenceSide {
  Oracle oracle;
  ElementSizes sizes;
  Matrix3 rotation;
  std::function<double(int element, int dir, int node)> coordinate;
};

template <class Scalar>
struct OperatorReference {
  /// Calls the physics on `count` elements from `first` on, and replaces the inputs in `planes`,
  /// which are (plane, point), with its outputs. `maps` is null unless there is a geometry.
  using CallPhysics = std::function<void(int first, int count, std::vector<Scalar>& planes,
                                         const ReferenceMaps* maps)>;

  Signature signature;
  int elements;
  std::vector<ReferenceField> in{};
  std::vector<ReferenceField> out{};
  MeshPart part = MeshPart::cells;
  std::vector<ReferenceDirect> direct{};  ///< Among the outputs, these follow the fields.
  std::vector<int> rows{};                ///< Of point data, for each element. Empty at Points.

  /// All elements if they have about `most_points` points or fewer. Otherwise those that a few
  /// unknowns need, which follow `seed`.
  std::vector<int> choose_elements(const ReferencePoints& points, Index most_points,
                                   Index seed) const;

  /// The outputs for these inputs, at the unknowns whose elements are all among `chosen`, and
  /// the totals if all are chosen. A geometry has one of `sides`, and its interior faces two.
  std::vector<ExpectedVector> apply(const std::vector<HostVector>& x, const ReferencePoints& points,
                                    const std::vector<ReferenceSide>& sides,
                                    const std::vector<int>& chosen,
                                    const CallPhysics& physics) const;

  /// Finds the entry of the outputs `y` that is furthest out of its tolerance. `before` is what was
  /// added to, and is empty if they were overwritten.
  Finding compare(const std::vector<HostVector>& y, const std::vector<ExpectedVector>& expected,
                  const std::vector<HostVector>& before) const;
};

}  // namespace sumfact::detail
