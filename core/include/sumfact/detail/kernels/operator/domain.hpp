// The domains of an operator, which say what the physics is told of its point, and in which
// coordinates it works.
//
// A kernel makes a domain from its Maps, which are empty unless it has a geometry. It then finds
// the *place* of a point as `domain.element(e).at(point)`, and hands that to the physics.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sumfact/detail/kernels/operator/inverse_jacobian.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>

namespace sumfact::detail {

/// Where the physics works in the coordinates of the reference element, and applies any weight
/// itself. `PointIndex` is int for quadrature points, and std::int64_t for arbitrary ones.
template <class PointIndex>
struct ReferenceDomain {
  static constexpr bool at_arbitrary_points = !std::is_same_v<PointIndex, int>;
  static constexpr bool on_faces = false;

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

  struct Place {
    int element;
    PointIndex point;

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

    SUMFACT_INLINE Place at(Index point) const { return {number, static_cast<PointIndex>(point)}; }
  };

  template <class Scalar>
  SUMFACT_INLINE explicit ReferenceDomain(const Maps<Scalar>& /*maps*/) {}

  SUMFACT_INLINE static Element element(int e) { return {e}; }

  template <class Use>
  SUMFACT_INLINE static void with_element(int e, const Use& use) {
    use(element(e));
  }
};

using QuadratureDomain = ReferenceDomain<int>;
using PointsDomain = ReferenceDomain<std::int64_t>;

/// The cells or the faces of a Geometry. To a kernel, a face is an element. A place loads all that
/// the map has, and once the physics is inlined the compiler drops the loads that it does not use.
template <class Scalar, int Dim, MeshPart part>
class MeshDomain {
  static constexpr int sides = part == MeshPart::interior_faces ? 2 : 1;

 public:
  static constexpr bool at_arbitrary_points = false;
  static constexpr bool on_faces = part != MeshPart::cells;

  template <class Point>
  using Argument = std::conditional_t<sides == 2, Sides<Point>, Point>;

  template <class Function, class... Fields>
  static constexpr bool can_call =
      std::is_invocable_v<const Function&, const Site<Scalar, Dim>&, Fields...>;

  template <bool IsRight>
  static constexpr void explain_signature() {
    static_assert(
        IsRight || sides == 2,
        "sumfact: on a Geometry the physics must be callable, as const, with (const "
        "Site&, const In&..., Out&...), which has one argument for each input and output");
    static_assert(IsRight || sides == 1,
                  "sumfact: on interior faces the physics must be callable, as const, with (const "
                  "Site&, const Sides<In>&..., Sides<Out>&...)");
  }

  struct Place {
    Site<Scalar, Dim> site;
    InverseJacobian<Scalar, Dim> inverses[sides];

    template <class Function, class... Fields>
    SUMFACT_INLINE void call(const Function& function, Fields&... fields) const {
      function(site, fields...);
    }

    template <class Point>
    SUMFACT_INLINE void to_physical(int side, Conformity conformity, Point& input) const {
      inverses[side].template map<Flow::forward>(1, conformity, input);
    }

    template <class Point>
    SUMFACT_INLINE void to_reference(int side, Conformity conformity, Point& output) const {
      inverses[side].template map<Flow::transposed>(site.dx, conformity, output);
    }
  };

  /// `IsAffine` is bool, or a std::bool_constant where the kind of the element is known.
  template <class IsAffine>
  struct Element {
    FaceName name;
    IsAffine affine;
    const Scalar* map;
    const Scalar* other_map;  ///< Of the second side.
    const Scalar* rule;
    int points;

    SUMFACT_INLINE Place at(Index q) const {
      constexpr MapEntries entries{Dim, on_faces};
      const bool once = is_set(affine);
      const auto offset = [&](int k) { return once ? k : k * Index{points} + q; };
      const auto entry = [&](int k) { return map[offset(k)]; };
      Place place{
          {name.element, static_cast<int>(q), name.face, {}, {}, rule[q] * entry(entries.volume())},
          {}};
      SUMFACT_UNROLL
      for (int i = 0; i < Dim; ++i) {
        place.site.x[i] = entry(entries.position(i));
        if constexpr (on_faces) {
          place.site.normal[i] = entry(entries.normal(i));
        }
        SUMFACT_UNROLL
        for (int a = 0; a < Dim; ++a) {
          place.inverses[0].of[a][i] = entry(entries.inverse(a, i));
          if constexpr (sides == 2) {
            place.inverses[1].of[a][i] = other_map[offset(entries.inverse(a, i))];
          }
          if (once) {
            place.site.x[i] += entry(entries.jacobian(i, a)) * rule[(1 + a) * points + q];
          }
        }
      }
      return place;
    }
  };

  SUMFACT_INLINE explicit MeshDomain(const Maps<Scalar>& maps) : maps_(maps) {}

  SUMFACT_INLINE Element<bool> element(int e) const { return element(e, handle(e).affine()); }

  /// Calls `use(element)`, compiled for each kind of element. A host can then vectorize a loop over
  /// the points, since it holds no branch.
  template <class Use>
  SUMFACT_INLINE void with_element(int e, const Use& use) const {
    if (handle(e).affine()) {
      use(element(e, std::true_type{}));
    } else {
      use(element(e, std::false_type{}));
    }
  }

 private:
  SUMFACT_INLINE static bool is_set(bool flag) { return flag; }

  template <bool Flag>
  SUMFACT_INLINE static bool is_set(std::bool_constant<Flag> /*flag*/) {
    return Flag;
  }

  SUMFACT_INLINE MapHandle handle(int e) const { return maps_.handles[e - maps_.first_element]; }

  template <class IsAffine>
  SUMFACT_INLINE Element<IsAffine> element(int e, IsAffine affine) const {
    const Index start = handle(e).start();
    return {on_faces ? maps_.faces[e] : FaceName{-1, e},        affine,     maps_.entries + start,
            sides == 2 ? maps_.other_entries + start : nullptr, maps_.rule, maps_.points};
  }

  Maps<Scalar> maps_;
};

template <class Scalar, int Dim>
using CellDomain = MeshDomain<Scalar, Dim, MeshPart::cells>;

}  // namespace sumfact::detail
