// The domains of an operator, which say what the physics is told of its point, and in which
// coordinates it works.
//
// A kernel makes a domain from its Maps, which are empty unless it has a geometry. It then finds
// the *place* of a point as `domain.element(e).at(point)`, and hands that to the physics.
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
    SUMFACT_INLINE static void to_physical(Point& /*input*/) {}

    template <class Point>
    SUMFACT_INLINE static void to_reference(Point& /*output*/) {}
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

/// The cells of a Geometry. A place loads all that the map has, and once the physics is inlined the
/// compiler drops the loads that it does not use.
template <class Scalar, int Dim>
class CellDomain {
 public:
  static constexpr bool at_arbitrary_points = false;

  template <class Function, class... Fields>
  static constexpr bool can_call =
      std::is_invocable_v<const Function&, const Site<Scalar, Dim>&, Fields...>;

  template <bool IsRight>
  static constexpr void explain_signature() {
    static_assert(
        IsRight,
        "sumfact: on a Geometry the physics must be callable, as const, with (const "
        "Site&, const In&..., Out&...), which has one argument for each input and output");
  }

  struct Place {
    Site<Scalar, Dim> site;
    Scalar inverse[Dim][Dim];  ///< As in MapEntries.

    template <class Function, class... Fields>
    SUMFACT_INLINE void call(const Function& function, Fields&... fields) const {
      function(site, fields...);
    }

    /// The chain rule.
    template <class Point>
    SUMFACT_INLINE void to_physical(Point& input) const {
      map_gradients(input, 1, [&](int i, int a) { return inverse[a][i]; });
    }

    /// The adjoint of the chain rule, times the measure of the point.
    template <class Point>
    SUMFACT_INLINE void to_reference(Point& output) const {
      map_gradients(output, site.dx, [&](int a, int i) { return inverse[a][i]; });
      if constexpr (PointTraits<Point>::values) {
        SUMFACT_UNROLL
        for (Scalar& value : output.value) {
          value *= site.dx;
        }
      }
    }
  };

  /// `IsAffine` is bool, or a std::bool_constant where the kind of the element is known.
  template <class IsAffine>
  struct Element {
    int number;
    IsAffine affine;
    const Scalar* map;
    const Scalar* rule;
    int points;

    SUMFACT_INLINE Place at(Index q) const {
      constexpr MapEntries entries{Dim};
      const bool once = is_set(affine);
      const auto entry = [&](int k) { return map[once ? k : k * Index{points} + q]; };
      Place place{{number, static_cast<int>(q), -1, {}, {}, rule[q] * entry(entries.volume())}, {}};
      SUMFACT_UNROLL
      for (int i = 0; i < Dim; ++i) {
        place.site.x[i] = entry(entries.position(i));
        SUMFACT_UNROLL
        for (int a = 0; a < Dim; ++a) {
          place.inverse[a][i] = entry(entries.inverse(a, i));
          if (once) {
            place.site.x[i] += entry(entries.jacobian(i, a)) * rule[(1 + a) * points + q];
          }
        }
      }
      return place;
    }
  };

  SUMFACT_INLINE explicit CellDomain(const Maps<Scalar>& maps) : maps_(maps) {}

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

  /// Replaces each gradient g of a field with scale * matrix * g.
  template <class Point, class Matrix>
  SUMFACT_INLINE static void map_gradients([[maybe_unused]] Point& point,
                                           [[maybe_unused]] Scalar scale,
                                           [[maybe_unused]] const Matrix& matrix) {
    if constexpr (PointTraits<Point>::gradients) {
      const Point given = point;
      SUMFACT_UNROLL
      for (int k = 0; k < PointTraits<Point>::components * Dim; ++k) {
        Scalar sum = matrix(k % Dim, 0) * given.grad[k / Dim][0];
        SUMFACT_UNROLL
        for (int column = 1; column < Dim; ++column) {
          sum += matrix(k % Dim, column) * given.grad[k / Dim][column];
        }
        point.grad[k / Dim][k % Dim] = scale * sum;
      }
    }
  }

  SUMFACT_INLINE MapHandle handle(int e) const { return maps_.handles[e - maps_.first_element]; }

  template <class IsAffine>
  SUMFACT_INLINE Element<IsAffine> element(int e, IsAffine affine) const {
    return {e, affine, maps_.entries + handle(e).start(), maps_.rule, maps_.points};
  }

  Maps<Scalar> maps_;
};

}  // namespace sumfact::detail
