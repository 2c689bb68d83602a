// The domains of an operator, which say what the physics is told of its point, and in which
// coordinates it works.
//
// A kernel makes a domain from its Maps, which are empty unless it has a geometry. It then finds
// the *place* of a point as `domain.element(e).at(point)`, and hands that to the physics. A
// kernel that walks a line along the last axis also names one fixed point of it, after `point`. The
// compiler then finds only once what is the same all along that line.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sumfact/detail/kernels/operator/inverse_jacobian.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/prefetch.hpp>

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

    SUMFACT_INLINE Place at(Index point, Index /*on_its_line*/ = 0) const {
      return {number, static_cast<PointIndex>(point)};
    }
  };

  template <class Scalar>
  SUMFACT_INLINE explicit ReferenceDomain(const Maps<Scalar>& /*maps*/) {}

  SUMFACT_INLINE static Element element(int e) { return {e}; }

  template <class Use>
  SUMFACT_INLINE static void with_kind(const Element& given, const Use& use) {
    use(given);
  }

  SUMFACT_INLINE static void fetch(int /*e*/) {}
};

using QuadratureDomain = ReferenceDomain<int>;
using PointsDomain = ReferenceDomain<std::int64_t>;

/// The cells or the faces of a Geometry. To a kernel, a face is an element. A place loads all that
/// the map has, and once the physics is inlined the compiler drops the loads that it does not use.
template <class Scalar, int Dim, MeshPart part>
class MeshDomain {
  static constexpr int sides = part == MeshPart::interior_faces ? 2 : 1;
  static constexpr bool may_be_multilinear = part == MeshPart::cells && Dim > 1;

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

  /// `Kind` is MapKind, or a std::integral_constant where the kind of the element is known.
  template <class Kind>
  struct Element {
    FaceName name;
    Kind kind;
    const Scalar* map;
    const Scalar* other_map;  ///< Of the second side.
    const Scalar* rule;
    int points;

    SUMFACT_INLINE Place at(Index q) const { return at(q, q); }

    SUMFACT_INLINE Place at(Index q, Index on_its_line) const {
      return may_be_multilinear && value_of(kind) == MapKind::multilinear ? computed(q, on_its_line)
                                                                          : stored(q);
    }

    SUMFACT_INLINE Place computed(Index q, Index on_its_line) const {
      // AMD's compiler would interleave the Jacobians of a whole column, and run out of registers.
      SUMFACT_SCHEDULING_BARRIER();
      Scalar offsets[Dim];
      repeat<Dim>(
          [&](int a) { offsets[a] = rule[(1 + a) * points + (a + 1 < Dim ? on_its_line : q)]; });
      // No lambda may capture the object that is returned. Clang 21 would keep it in scratch.
      Site<Scalar, Dim> site{name.element, static_cast<int>(q), name.face, {}, {}, 0};
      InverseJacobian<Scalar, Dim> inverse;
      repeat<Dim>([&](int i) {
        // Each axis in turn joins the coefficients that differ only in it. The one that has the
        // axis is also a coefficient of the derivative along it.
        Scalar sums[1 << Dim];
        repeat<(1 << Dim)>([&](int axes) {
          sums[axes] = map[MapEntries{Dim, false}.coefficient(axes, i)];
        });
        repeat<Dim>([&](int a) {
          repeat<(1 << Dim)>([&](int axes) {
            sums[axes] += (axes >> a & 1) == 0 ? sums[axes | 1 << a] * offsets[a] : -Scalar{};
          });
        });
        site.x[i] = sums[0];
        repeat<Dim>([&](int a) { inverse.of[i][a] = sums[1 << a]; });
      });
      const Scalar det = inverse.invert();
      site.dx = rule[q] * larger(det, -det);
      return {site, {inverse}};
    }

    SUMFACT_INLINE Place stored(Index q) const {
      constexpr MapEntries entries{Dim, on_faces};
      const bool once = value_of(kind) == MapKind::affine;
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

  SUMFACT_INLINE Element<MapKind> element(int e) const {
    const MapHandle handle = maps_.handles[e - maps_.first_element];
    return {on_faces ? maps_.faces[e] : FaceName{-1, e},
            handle.kind(),
            maps_.entries + handle.start(),
            sides == 2 ? maps_.other_entries + handle.start() : nullptr,
            maps_.rule,
            maps_.points};
  }

  /// Calls `use(element)`, compiled for each kind of element. A loop over the points then holds no
  /// branch, so that a host can vectorize it and a GPU can load ahead.
  template <class Use>
  SUMFACT_INLINE static void with_kind(const Element<MapKind>& given, const Use& use) {
    if (given.kind == MapKind::affine) {
      use(known<MapKind::affine>(given));
    } else if (!may_be_multilinear || given.kind == MapKind::curved) {
      use(known<MapKind::curved>(given));
    } else if constexpr (may_be_multilinear) {
      use(known<MapKind::multilinear>(given));
    }
  }

  /// Prefetches the inverse Jacobians and the volumes of an element, or what they follow from.
  SUMFACT_INLINE void fetch(int e) const {
    constexpr MapEntries entries{Dim, on_faces};
    constexpr int bytes = sizeof(Scalar);
    const Element<MapKind> found = element(e);
    const int copies = found.kind == MapKind::curved ? found.points : 1;
    fetch_range(found.map,
                bytes * (found.kind == MapKind::multilinear ? entries.multilinear_size()
                                                            : (entries.volume() + 1) * copies));
    if constexpr (sides == 2) {
      fetch_range(found.other_map, bytes * entries.volume() * copies);
    }
  }

 private:
  template <MapKind kind>
  using Known = std::integral_constant<MapKind, kind>;

  template <MapKind kind>
  SUMFACT_INLINE static Element<Known<kind>> known(const Element<MapKind>& given) {
    return {given.name, {}, given.map, given.other_map, given.rule, given.points};
  }

  SUMFACT_INLINE static MapKind value_of(MapKind kind) { return kind; }

  template <MapKind kind>
  SUMFACT_INLINE static MapKind value_of(Known<kind> /*known*/) {
    return kind;
  }

  Maps<Scalar> maps_;
};

template <class Scalar, int Dim>
using CellDomain = MeshDomain<Scalar, Dim, MeshPart::cells>;

}  // namespace sumfact::detail
