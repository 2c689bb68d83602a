// The types that a physics takes and gives at a point, and how they are read from the planes of an
// engine and written back.
#pragma once

#include <type_traits>

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// The members that every PointTraits has.
template <class ScalarType, int Dim, int Components, Derivatives Wanted>
struct PointTraitsOf {
  using Scalar = ScalarType;

  static constexpr int dim = Dim;
  static constexpr int components = Components;
  static constexpr Derivatives derivatives = Wanted;
  static constexpr int parts = Wanted.size();
  static constexpr bool is_vector = false;
  static constexpr bool has_sides = false;
};

/// Describes one of the types of fusion.hpp by the planes that engines keep for it. Any other type
/// gets dimension 0, which `Physics::check` refuses.
template <class Point>
struct PointTraits : PointTraitsOf<void, 0, 0, Derivatives::value()> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Values<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, Derivatives::value()> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Gradients<Scalar, Dim, C>>
    : PointTraitsOf<Scalar, Dim, C, Derivatives::gradient(Dim)> {};

template <class Scalar, int Dim, int C>
struct PointTraits<ValuesAndGradients<Scalar, Dim, C>>
    : PointTraitsOf<Scalar, Dim, C, Derivatives::all(Dim)> {};

/// Engines know only scalar functions. They evaluate each direction of a vector field as a
/// component, with its whole gradient, and the curl or divergence is formed just before the
/// physics.
template <class AsComponents>
struct VectorTraits : PointTraits<AsComponents> {
  using Components = AsComponents;

  static constexpr bool is_vector = true;
};

template <class Scalar, int Dim>
struct PointTraits<Vectors<Scalar, Dim>> : VectorTraits<Values<Scalar, Dim, Dim>> {};

template <class Scalar, int Dim>
struct PointTraits<VectorsAndCurls<Scalar, Dim>>
    : VectorTraits<ValuesAndGradients<Scalar, Dim, Dim>> {
  static constexpr Conformity conformity = Conformity::curl;
};

template <class Scalar, int Dim>
struct PointTraits<VectorsAndDivergences<Scalar, Dim>>
    : VectorTraits<ValuesAndGradients<Scalar, Dim, Dim>> {
  static constexpr Conformity conformity = Conformity::div;
};

/// The components of the second side follow those of the first.
template <class Point>
struct PointTraits<Sides<Point>> : PointTraits<Point> {
  static constexpr int components = 2 * PointTraits<Point>::components;
  static constexpr bool has_sides = true;
};

/// One scalar at a point, in both numberings of signature.hpp. `part` is as in Derivatives.
struct PointEntry {
  int slot;
  int part;
  int plane;
};

/// Field `Number` of a side, whose type at a point is `PointType`.
template <class PointType, int Number, int Slot, int Plane, int Subfield = 0>
struct FieldTraits : PointTraits<PointType> {
  using Point = PointType;
  using Traits = PointTraits<PointType>;

  static constexpr int number = Number;
  static constexpr int first_slot = Slot;
  static constexpr int first_plane = Plane;
  static constexpr int first_subfield = Subfield;
  static constexpr int subfields =
      (Traits::is_vector ? Traits::dim : 1) * (Traits::has_sides ? 2 : 1);

  /// Calls `visit(entry, component)` for each of its scalars, in unrolled loops.
  template <class Visit>
  SUMFACT_INLINE static void each_entry(const Visit& visit) {
    constexpr int first_part = Traits::derivatives.first();
    SUMFACT_UNROLL
    for (int c = 0; c < Traits::components; ++c) {
      SUMFACT_UNROLL
      for (int k = 0; k < Traits::parts; ++k) {
        visit(PointEntry{Slot + c, first_part + k, Plane + c * Traits::parts + k}, c);
      }
    }
  }

  /// The member of `point` that an entry stands for, unless it is a vector or has sides.
  SUMFACT_INLINE static typename Traits::Scalar& member(Point& point, PointEntry entry, int c) {
    if constexpr (Traits::derivatives.has_value() && Traits::derivatives.has_gradient()) {
      return entry.part == 0 ? point.value[c] : point.grad[c][entry.part - 1];
    } else if constexpr (Traits::derivatives.has_value()) {
      return point.value[c];
    } else {
      return point.grad[c][entry.part - 1];
    }
  }
};

/// Calls `visit(derivative, c, d, sign)` for each term of a point's curl or divergence, which adds
/// `sign` times the derivative of component c along axis d to the member `derivative`.
template <class Point, class Visit>
SUMFACT_INLINE void each_derivative_term([[maybe_unused]] Point& point,
                                         [[maybe_unused]] const Visit& visit) {
  using Traits = PointTraits<Point>;
  if constexpr (!Traits::derivatives.has_gradient()) {
    return;
  } else if constexpr (Traits::conformity == Conformity::div) {
    repeat<Traits::dim>([&](int d) { visit(point.div, d, d, 1); });
  } else {
    constexpr int first = Traits::dim == 3 ? 0 : 2;  // In 2D, the curl points out of the plane.
    repeat<3 - first>([&](int k) {
      const int next = (first + k + 1) % 3;
      const int last = (first + k + 2) % 3;
      visit(point.curl[k], last, next, 1);
      visit(point.curl[k], next, last, -1);
    });
  }
}

/// Moves a point between an engine's planes, from `Slot` and `Plane` on, and the coordinates in
/// which the physics works. `mapped` is from domain.hpp, and `conformity` that of a vector's
/// basis.
template <class Point, int Slot, int Plane, int Side = 0>
struct PointAccess {
  using Field = FieldTraits<Point, 0, Slot, Plane>;
  using Scalar = typename Field::Scalar;

  /// The point must start at zero.
  template <class MappedPoint, class Read>
  SUMFACT_INLINE static void load(const MappedPoint& mapped, const Read& read,
                                  Conformity conformity, Point& point) {
    if constexpr (Field::is_vector) {
      using Components = FieldTraits<typename Field::Components, 0, Slot, Plane>;
      typename Field::Components all;
      Field::each_entry(
          [&](PointEntry entry, int c) { Components::member(all, entry, c) = read(entry); });
      copy_line<Field::dim>(all.value, point.value);
      each_derivative_term(point, [&](auto& sum, int c, int d, int sign) {
        const Scalar slope = Components::member(all, {0, 1 + d, 0}, c);
        sum += sign > 0 ? slope : -slope;
      });
    } else {
      Field::each_entry(
          [&](PointEntry entry, int c) { Field::member(point, entry, c) = read(entry); });
    }
    mapped.to_physical(Side, conformity, point);
  }

  /// The adjoint of `load`, times the measure of the point.
  template <class MappedPoint, class Write>
  SUMFACT_INLINE static void store(const MappedPoint& mapped, const Write& write,
                                   Conformity conformity, Point& point) {
    mapped.to_reference(Side, conformity, point);
    if constexpr (Field::is_vector) {
      using Components = FieldTraits<typename Field::Components, 0, Slot, Plane>;
      typename Field::Components all{};
      copy_line<Field::dim>(point.value, all.value);
      each_derivative_term(point, [&](auto& given, int c, int d, int sign) {
        Components::member(all, {0, 1 + d, 0}, c) = sign > 0 ? given : -given;
      });
      Field::each_entry(
          [&](PointEntry entry, int c) { write(entry) = Components::member(all, entry, c); });
    } else {
      Field::each_entry(
          [&](PointEntry entry, int c) { write(entry) = Field::member(point, entry, c); });
    }
  }
};

template <class Point, int Slot, int Plane>
struct PointAccess<Sides<Point>, Slot, Plane> {
  static constexpr int slots = PointTraits<Point>::components;

  using Minus = PointAccess<Point, Slot, Plane, 0>;
  using Plus = PointAccess<Point, Slot + slots, Plane + slots * PointTraits<Point>::parts, 1>;

  template <class MappedPoint, class Read>
  SUMFACT_INLINE static void load(const MappedPoint& mapped, const Read& read,
                                  Conformity conformity, Sides<Point>& both) {
    Minus::load(mapped, read, conformity, both.minus);
    Plus::load(mapped, read, conformity, both.plus);
  }

  template <class MappedPoint, class Write>
  SUMFACT_INLINE static void store(const MappedPoint& mapped, const Write& write,
                                   Conformity conformity, Sides<Point>& both) {
    Minus::store(mapped, write, conformity, both.minus);
    Plus::store(mapped, write, conformity, both.plus);
  }
};

}  // namespace sumfact::detail
