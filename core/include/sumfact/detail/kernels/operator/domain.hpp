// The domains of an operator, which say what the physics is told of its point, and in which
// coordinates it works. This file has those of the reference element, and mesh_domain.hpp those of
// a Geometry.
//
// A kernel makes a domain from its Maps, which are empty unless it has a geometry. It then finds
// a MappedPoint as `domain.element(e).at(point)`, and hands that to the physics. A
// kernel that walks a line along the last axis also names one fixed point of it, after `point`. The
// compiler then finds only once what is the same all along that line.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>

namespace sumfact::detail {

/// Where the physics works in the coordinates of the reference element, and applies any weight
/// itself. `PointIndex` is int for quadrature points, and std::int64_t for arbitrary ones.
template <class PointIndex>
struct ReferenceDomain {
  static constexpr bool at_arbitrary_points = !std::is_same_v<PointIndex, int>;
  static constexpr bool on_faces = false;
  static constexpr bool has_kinds_of_mesh = false;

  /// The domain for one kind of mesh alone.
  template <MeshKind mesh>
  using On = ReferenceDomain;

  using Model = void;  ///< A field of its scalar type and dimension, if it knows those.

  /// The type in which the physics has a field.
  template <class Point>
  using Argument = Point;

  template <class Function, class... Fields>
  static constexpr bool can_call = std::is_invocable_v<const Function&, int, PointIndex, Fields...>;

  template <bool IsRight>
  static constexpr void explain_signature() {
    static_assert(IsRight || at_arbitrary_points,
                  "sumfact: the physics must be callable, as const, with (int element, int point, "
                  "const In&..., Out&...), which has one argument for each input and output");
    static_assert(IsRight || !at_arbitrary_points,
                  "sumfact: at points the physics must be callable, as const, with (int element, "
                  "std::int64_t point, const In&..., Out&...), which has one argument for each "
                  "input and output");
  }

  struct MappedPoint {
    int element;
    PointIndex point;

    // These two index point data. An integral multiplies its integrand by the third.
    SUMFACT_INLINE int row() const { return element; }
    SUMFACT_INLINE PointIndex number() const { return point; }
    SUMFACT_INLINE static int weight() { return 1; }

    template <class Function, class... Fields>
    SUMFACT_INLINE void call(const Function& function, Fields&... fields) const {
      function(int{element}, PointIndex{point}, fields...);
    }

    template <class Point>
    SUMFACT_INLINE static void to_physical(int /*side*/, Conformity /*conformity*/,
                                           Point& /*input*/) {}

    template <class Point>
    SUMFACT_INLINE static void to_reference(int /*side*/, Conformity /*conformity*/,
                                            Point& /*output*/) {}
  };

  struct Element {
    int number;

    SUMFACT_INLINE MappedPoint at(Index point, Index /*on_its_line*/ = 0) const {
      return {number, static_cast<PointIndex>(point)};
    }
  };

  template <class Scalar>
  SUMFACT_INLINE explicit ReferenceDomain(const Maps<Scalar>& maps) : subset_(maps.subset) {}

  SUMFACT_INLINE Element element(int e) const { return {list() == nullptr ? e : list()[e]}; }

  template <bool HasVectors, class Use>
  SUMFACT_INLINE static void with_kind(const Element& given, const Use& use) {
    use(given);
  }

  /// As `subset` in Maps. A term at arbitrary points has all elements, or none.
  SUMFACT_INLINE const int* list() const { return at_arbitrary_points ? nullptr : subset_; }
  SUMFACT_INLINE static void fetch(int /*e*/) {}

 private:
  const int* subset_;
};

using QuadratureDomain = ReferenceDomain<int>;
using PointsDomain = ReferenceDomain<std::int64_t>;

}  // namespace sumfact::detail
