// The domain of an operator on a Geometry. It finds the Site and the maps of a point from what each
// kind of element keeps. domain.hpp says how a kernel uses a domain.
#pragma once

#include <cmath>
#include <type_traits>

#include <sumfact/detail/kernels/operator/domain.hpp>
#include <sumfact/detail/kernels/operator/piola.hpp>
#include <sumfact/detail/kernels/operator/polynomial.hpp>
#include <sumfact/detail/kernels/prefetch.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// The cells or the faces of a Geometry. To a kernel, a face is an element. A point loads all that
/// the map has, and once the physics is inlined the compiler drops the loads that it does not use.
template <class Scalar, int Dim, MeshPart part, MeshKind mesh = MeshKind::any>
class MeshDomain {
  using Matrix = Tensor<Scalar, Dim, Dim>;

  static constexpr bool may_be_multilinear = part == MeshPart::cells && Dim > 1;
  static constexpr bool has_one_kind = mesh == MeshKind::affine || mesh == MeshKind::multilinear;
  static constexpr MapKind only_kind =
      mesh == MeshKind::affine ? MapKind::affine : MapKind::multilinear;

 public:
  static constexpr int sides = sides_of(part);
  static constexpr bool at_arbitrary_points = false;
  static constexpr bool on_faces = part != MeshPart::cells;
  static constexpr bool has_kinds_of_mesh = !on_faces;

  template <MeshKind kind>
  using On = MeshDomain<Scalar, Dim, part, kind>;

  using Model = Values<Scalar, Dim>;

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
                  "Site&, const Sides<In>&..., Sides<Out>&...), where only fields have sides");
  }

  struct MappedPoint {
    Site<Scalar, Dim> site;
    Tensor<Piola<Scalar, Dim>, sides> maps;

    SUMFACT_INLINE int row() const { return on_faces ? site.face : site.element; }
    SUMFACT_INLINE int number() const { return site.point; }
    SUMFACT_INLINE Scalar weight() const { return site.dx; }

    template <class Function, class... Fields>
    SUMFACT_INLINE void call(const Function& function, Fields&... fields) const {
      function(site, fields...);
    }

    template <class Point>
    SUMFACT_INLINE void to_physical(int side, Conformity conformity, Point& input) const {
      maps[side].template map<Flow::forward>(1, conformity, input);
    }

    template <class Point>
    SUMFACT_INLINE void to_reference(int side, Conformity conformity, Point& output) const {
      maps[side].template map<Flow::transposed>(site.dx, conformity, output);
    }
  };

  /// Where the numbers of one element lie.
  struct Storage {
    int row;  ///< Of a face.
    FaceSide first;
    const Scalar* map;
    const Scalar* rule;
    int points;
    int check_offset;
    int orientation;  ///< It is 1 on a face, whose determinants have their signs.

    // The position of a point of an affine or multilinear element is the one that is kept for it,
    // or else that of a formula. It is found as `kept + share * formula`, with zeros for whichever
    // does not apply, since a branch would stop a host from vectorizing.
    const Scalar* kept_positions;
    Scalar formula_share;

    const Scalar* quadratic;  ///< The coefficients of a cell of a quadratic mesh.
  };

  /// `Kind` is MapKind, or a std::integral_constant where the kind of the element is known.
  template <class Kind>
  struct Element : Storage {
    using Storage::first, Storage::map, Storage::points, Storage::rule;

    Kind kind;

    SUMFACT_INLINE MappedPoint at(Index q) const { return at(q, q); }

    SUMFACT_INLINE MappedPoint at(Index q, Index on_its_line) const {
      if constexpr (mesh == MeshKind::quadratic) {
        return computed<2>(in_whole_loads(this->quadratic), q, on_its_line);
      } else {
        return is_multilinear()
                   ? computed<1>(mesh == MeshKind::any ? map : in_whole_loads(map), q, on_its_line)
                   : stored(q);
      }
    }

   private:
    SUMFACT_INLINE Scalar offset(int axis, Index q) const { return rule[(1 + axis) * points + q]; }

    SUMFACT_INLINE Scalar position(int i, Index q, Scalar formula) const {
      return this->kept_positions[i * points + q] + this->formula_share * formula;
    }

    SUMFACT_INLINE bool is_multilinear() const {
      return may_be_multilinear && value_of(kind) == MapKind::multilinear;
    }

    /// Of a polynomial map with this order along each axis.
    template <int Order>
    SUMFACT_INLINE MappedPoint computed(const Scalar* coefficients, Index q,
                                        Index on_its_line) const {
      // AMD's compiler would interleave the Jacobians of a whole column, and run out of registers.
      SUMFACT_SCHEDULING_BARRIER();
      Scalar offsets[Dim];
      repeat<Dim>([&](int a) { offsets[a] = offset(a, a + 1 < Dim ? on_its_line : q); });
      // No lambda may capture the object that is returned. Clang 21 would keep it in scratch.
      Site<Scalar, Dim> site{first.element, static_cast<int>(q), -1, {}, {}, 0};
      Matrix jacobian;
      repeat<Dim>([&](int i) {
        const auto parts = evaluate_polynomial<Order, Dim, Dim>(coefficients + i, offsets);
        repeat<Dim>([&](int a) { jacobian[i][a] = parts[1 + a]; });
        if constexpr (Order > 1) {
          SUMFACT_SCHEDULING_BARRIER();  // Nor may it load all coefficients at once.
        }
        // A position must have the same bits in every kernel, so it comes from the cell's own map.
        site.x[i] = Order == 1 ? position(i, q, parts[0])
                    : is_multilinear()
                        ? position(i, q, evaluate_polynomial<1, Dim, Dim>(map + i, offsets)[0])
                        : stored_position(i, q);
      });
      const Matrix minors = cofactors(jacobian);
      const Scalar determinant = dot(jacobian[0], minors[0]);
      const Scalar density = 1 / determinant;
      const Piola<Scalar, Dim> piola{density * minors, density * jacobian, density};
      site.dx = rule[q] * std::abs(determinant);
      assign(site.inverse_jacobian, transpose(piola.covariant));
      return {site, {{piola}}};
    }

    SUMFACT_INLINE Scalar entry(int k, Index q) const {
      return map[value_of(kind) == MapKind::affine ? k : k * Index{points} + q];
    }

    SUMFACT_INLINE Matrix stored_jacobian(int side, Index q) const {
      return tabulate<Dim, Dim>([&](int i, int a) {
        return entry(MapEntries{Dim, part}.jacobian(i, a, side), q);
      });
    }

    SUMFACT_INLINE Scalar stored_position(int i, Index q) const {
      const Scalar x = entry(MapEntries{Dim, part}.position(i), q);
      if (value_of(kind) != MapKind::affine) {
        return x;
      }
      const auto offsets = tabulate<Dim>([&](int a) { return offset(a, q); });
      return position(i, q, x + dot(stored_jacobian(0, q)[i], offsets));
    }

    /// It sets one scalar at a time, since GCC vectorizes no loop that copies a whole matrix.
    SUMFACT_INLINE void load_piola(int side, Index q, Piola<Scalar, Dim>& piola) const {
      constexpr MapEntries entries{Dim, part};
      piola.density = static_cast<Scalar>(this->orientation) /
                      entry(entries.determinant(side) + this->check_offset, q);
      repeat<Dim>([&](int i) {
        repeat<Dim>([&](int a) { piola.covariant[i][a] = entry(entries.inverse(a, i, side), q); });
      });
      const Matrix minors = cofactors(piola.covariant);
      repeat<Dim>([&](int i) {
        repeat<Dim>([&](int a) {
          piola.contravariant[i][a] = value_of(kind) == MapKind::curved
                                          ? minors[i][a]
                                          : piola.density * entry(entries.jacobian(i, a, side), q);
        });
      });
    }

    /// On a face, this undoes the reorienting of the first element, which has moved the axis across
    /// the face to the end and may have reversed it. On a simplex's side 0, its own first
    /// coordinate is one less the sum of the reoriented ones.
    SUMFACT_INLINE Scalar own_inverse(int axis, int i, Index q) const {
      const auto reoriented = [&](int a) {
        return entry(MapEntries{Dim, part}.inverse(a, i) + this->check_offset, q);
      };
      if constexpr (on_faces) {
        const int across = first.across();
        const Scalar own = reoriented(axis == across ? Dim - 1 : axis - (axis > across ? 1 : 0));
        const Scalar along = axis == 0 && first.is_of_simplex() ? sum_over<Dim>(reoriented) : own;
        return axis == across && first.is_upper() ? -along : own;
      } else {
        return reoriented(axis);
      }
    }

    SUMFACT_INLINE MappedPoint stored(Index q) const {
      constexpr MapEntries entries{Dim, part};
      Site<Scalar, Dim> site{first.element, static_cast<int>(q), this->row, {}, {}, 0};
      assign(site.x, tabulate<Dim>([&](int i) { return stored_position(i, q); }));
      if constexpr (on_faces) {
        assign(site.normal, tabulate<Dim>([&](int i) { return entry(entries.normal(i), q); }));
      }
      assign(site.inverse_jacobian,
             tabulate<Dim, Dim>([&](int axis, int i) { return own_inverse(axis, i, q); }));
      Tensor<Piola<Scalar, Dim>, sides> maps;
      repeat<sides>([&](int k) { load_piola(k, q, maps[k]); });
      site.dx = rule[q] * entry(entries.measure(), q);
      return {site, maps};
    }
  };

  SUMFACT_INLINE explicit MeshDomain(const Maps<Scalar>& maps) : maps_(maps) {}

  SUMFACT_INLINE Element<MapKind> element(int e) const {
    const int listed = maps_.listed(e);
    const int check_offset = mesh == MeshKind::any ? maps_.check_offset : 0;
    const int k = check_offset == 0 ? listed : e - maps_.first_element;
    constexpr MapHandle only_step =
        MapHandle::of(MapEntries{Dim, part}.size(only_kind, 0), only_kind);
    const MapHandle step = has_one_kind ? only_step : maps_.step;
    const MapHandle handle =
        step.start() > 0 ? MapHandle::of(k * step.start(), step.kind()) : maps_.handles[k];
    const int points = maps_.points;
    const bool keeps = maps_.positions != nullptr;
    return {
        {on_faces ? maps_.faces[k].row : -1,
         {on_faces ? maps_.faces[k].sides[0].element : listed,
          on_faces ? maps_.faces[k].sides[0].orientation : 0},
         maps_.entries + handle.start(),
         maps_.rule,
         points,
         check_offset,
         on_faces ? 1 : maps_.orientations[k],
         keeps ? maps_.positions + Index{k} * Dim * points : maps_.rule + (1 + Dim) * points,
         Scalar(keeps ? 0 : 1),
         mesh == MeshKind::quadratic ? maps_.quadratics + Index{k} * quadratic_size(Dim) : nullptr},
        handle.kind()};
  }

  /// Calls `use(element)`, compiled for each kind of element. A loop over the points then holds no
  /// branch, so that a host can vectorize it and a GPU can load ahead. A skewed element is like any
  /// curved one unless the physics has vector fields.
  template <bool HasVectors, class Use>
  SUMFACT_INLINE static void with_kind(const Element<MapKind>& given, const Use& use) {
    if constexpr (has_one_kind) {
      use(known<only_kind>(given));
    } else if constexpr (mesh == MeshKind::quadratic) {
      use(given);
    } else {
      with_any_kind<HasVectors && Dim == 3>(given, use);
    }
  }

  /// As `subset` in Maps.
  SUMFACT_INLINE const int* list() const { return maps_.subset; }

  /// Prefetches the inverse Jacobians and the measures of an element, or what they follow from.
  SUMFACT_INLINE void fetch(int e) const {
    constexpr MapEntries entries{Dim, part};
    const Element<MapKind> found = element(e);
    const int scalars = mesh == MeshKind::quadratic          ? quadratic_size(Dim)
                        : found.kind == MapKind::multilinear ? entries.coefficient(1 << Dim, 0)
                        : found.kind == MapKind::affine      ? entries.position(0)
                                                             : entries.position(0) * found.points;
    fetch_range(mesh == MeshKind::quadratic ? found.quadratic : found.map,
                scalars * static_cast<int>(sizeof(Scalar)));
  }

 private:
  template <MapKind kind>
  using Known = std::integral_constant<MapKind, kind>;

  template <MapKind kind>
  SUMFACT_INLINE static Element<Known<kind>> known(const Storage& given) {
    return {given, {}};
  }

  template <bool tells_skewed, class Use>
  SUMFACT_INLINE static void with_any_kind(const Element<MapKind>& given, const Use& use) {
#if defined(__HIP_DEVICE_COMPILE__)
    if constexpr (tells_skewed && may_be_multilinear) {
      return in_steps<MapKind::affine, MapKind::skewed, MapKind::curved, MapKind::multilinear>(
          given, use);
    }
#endif
    if (given.kind == MapKind::affine) {
      use(known<MapKind::affine>(given));
    } else if (tells_skewed && given.kind == MapKind::skewed) {
      use(known<(tells_skewed ? MapKind::skewed : MapKind::curved)>(given));
    } else if (!may_be_multilinear || given.kind != MapKind::multilinear) {
      use(known<MapKind::curved>(given));
    } else if constexpr (may_be_multilinear) {
      use(known<MapKind::multilinear>(given));
    }
  }

  /// Hides from AMD's compiler that the kinds exclude each other. With alternatives, it keeps the
  /// inputs of one beside the outputs of another, and vector fields then run out of registers.
  template <MapKind kind, MapKind... rest, class Use>
  SUMFACT_INLINE static void in_steps(const Element<MapKind>& given, const Use& use) {
    MapKind hidden = given.kind;
    finish_here<1>(&hidden);
    if (hidden == kind) {
      use(known<kind>(given));
    }
    if constexpr (sizeof...(rest) > 0) {
      in_steps<rest...>(given, use);
    }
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
