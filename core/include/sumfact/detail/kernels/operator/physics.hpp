// The physics of an operator is the user's function of one point. This file checks its types, and
// wraps it in the form in which every kernel calls it.
#pragma once

#include <type_traits>
#include <utility>

#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// The members that every PointTraits has.
template <class ScalarType, int Dim, int Components, bool HasValues, bool HasGradients>
struct PointTraitsOf {
  using Scalar = ScalarType;

  static constexpr int dim = Dim;
  static constexpr int components = Components;
  static constexpr bool values = HasValues;
  static constexpr bool gradients = HasGradients;
  static constexpr int parts = Quantities{Components, HasValues, HasGradients}.parts(Dim);
};

/// Describes Values, Gradients or ValuesAndGradients. Any other type gets dimension 0, which
/// `Physics::check` refuses.
template <class Point>
struct PointTraits : PointTraitsOf<void, 0, 0, false, false> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Values<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, true, false> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Gradients<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, false, true> {};

template <class Scalar, int Dim, int C>
struct PointTraits<ValuesAndGradients<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, true, true> {
};

/// One scalar at a point, in both numberings of signature.hpp. `part` is 0 for the value of the
/// slot, and 1 + d for its derivative along axis d.
struct PointEntry {
  int slot;
  int part;
  int plane;
};

/// Field `Number` of a side, whose type at a point is `PointType`.
template <class PointType, int Number, int Slot, int Plane>
struct FieldTraits : PointTraits<PointType> {
  using Point = PointType;
  using Traits = PointTraits<PointType>;

  static constexpr int number = Number;
  static constexpr int first_slot = Slot;
  static constexpr int first_plane = Plane;

  /// Calls `visit(entry, component)` for each of its scalars, in unrolled loops.
  template <class Visit>
  SUMFACT_INLINE static void each_entry(const Visit& visit) {
    constexpr int first_part = Traits::values ? 0 : 1;
    SUMFACT_UNROLL
    for (int c = 0; c < Traits::components; ++c) {
      SUMFACT_UNROLL
      for (int k = 0; k < Traits::parts; ++k) {
        visit(PointEntry{Slot + c, first_part + k, Plane + c * Traits::parts + k}, c);
      }
    }
  }

  /// The member of `point` that an entry stands for.
  SUMFACT_INLINE static typename Traits::Scalar& member(Point& point, PointEntry entry, int c) {
    if constexpr (Traits::values && Traits::gradients) {
      return entry.part == 0 ? point.value[c] : point.grad[c][entry.part - 1];
    } else if constexpr (Traits::values) {
      return point.value[c];
    } else {
      return point.grad[c][entry.part - 1];
    }
  }
};

/// The FieldTraits of all inputs or all outputs.
template <class... Fields>
struct FieldList {
  static constexpr int count = sizeof...(Fields);
  static constexpr int slots = (Fields::components + ... + 0);
  static constexpr int planes = ((Fields::components * Fields::parts) + ... + 0);
  static constexpr bool gradients = (Fields::gradients || ...);
  static constexpr FieldSet side{
      count, {Quantities{Fields::components, Fields::values, Fields::gradients}...}};

  template <class Point>
  using With = FieldList<Fields..., FieldTraits<Point, count, slots, planes>>;

  /// Calls `visit` with a value of each type.
  template <class Visit>
  SUMFACT_INLINE static void each([[maybe_unused]] const Visit& visit) {
    (visit(Fields{}), ...);
  }
};

template <class List, class... Points>
struct Appended {
  using Type = List;
};

template <class List, class Point, class... Points>
struct Appended<List, Point, Points...> : Appended<typename List::template With<Point>, Points...> {
};

/// The FieldList of fields with these types at a point.
template <class... Points>
using FieldsOf = typename Appended<FieldList<>, Points...>::Type;

/// A user's function, with what kernels need to know of it. `DomainType` is one of domain.hpp.
template <class DomainType, class In, class Out, class Function>
struct Physics;

template <class DomainType, class... Ins, class FirstOut, class... Outs, class Function>
struct Physics<DomainType, FieldList<Ins...>, FieldList<FirstOut, Outs...>, Function> {
  using Domain = DomainType;
  using In = FieldList<Ins...>;
  using Out = FieldList<FirstOut, Outs...>;
  using Scalar = typename FirstOut::Scalar;

  static constexpr int dim = FirstOut::dim;
  static constexpr int slots = larger(In::slots, Out::slots);
  static constexpr int planes = larger(In::planes, Out::planes);
  static constexpr bool gradients = In::gradients || Out::gradients;
  static constexpr Signature signature{dim, In::side, Out::side};

  Function function;

  /// Checks the types with static assertions, and returns whether they are right. Callers
  /// instantiate nothing else unless they are, so that the user sees only these messages.
  template <class Expected>
  static constexpr bool check() {
    constexpr bool alike = dim >= 1 && dim <= max_dim && is_like<FirstOut, Expected> &&
                           (is_like<Ins, Expected> && ...) && (is_like<Outs, Expected> && ...);
    static_assert(alike,
                  "sumfact: inputs and outputs must each be Values, Gradients or "
                  "ValuesAndGradients, of the scalar type of the basis and of one dimension from 1 "
                  "to 3");
    constexpr bool callable = takes<typename FirstOut::Point&, typename Outs::Point&...>;
    Domain::template explain_signature<callable>();
    constexpr bool keeps_outputs = !callable || !(loses<FirstOut>() || (loses<Outs>() || ...));
    static_assert(keeps_outputs,
                  "sumfact: the physics must take each output as Out&, or its result is lost");
    return alike && callable && keeps_outputs;
  }

  /// Calls the function at one `place` of the domain. The kernel says where the scalars lie:
  /// `read(entry)` gives an input, and `write(entry)` a reference to an output. All inputs are read
  /// before any output is written, so they may lie in the same place.
  template <class Place, class Read, class Write>
  SUMFACT_INLINE void operator()(const Place& place, const Read& read, const Write& write) const {
    call(place, read, write, typename FirstOut::Point{}, typename Outs::Point{}...);
  }

 private:
  template <class Field, class Expected>
  static constexpr bool is_like =
      Field::dim == dim&& std::is_same_v<typename Field::Scalar, Expected>;

  template <class... Outputs>
  static constexpr bool takes =
      Domain::template can_call<Function, const typename Ins::Point&..., Outputs...>;

  /// The type of output `Field` as an argument, when output `Temporary` is passed as a temporary.
  template <class Field, class Temporary>
  using Passed = std::conditional_t<Field::number == Temporary::number, typename Field::Point,
                                    typename Field::Point&>;

  /// Whether the function takes an output by value or as const.
  template <class Field>
  static constexpr bool loses() {
    return takes<Passed<FirstOut, Field>, Passed<Outs, Field>...>;
  }

  template <class Place, class Read, class Write>
  SUMFACT_INLINE void call(const Place& place, [[maybe_unused]] const Read& read,
                           const Write& write, typename FirstOut::Point first,
                           typename Outs::Point... others) const {
    place.call(function, load<Ins>(place, read, typename Ins::Point{})..., first, others...);
    store<FirstOut>(place, write, first);
    (store<Outs>(place, write, others), ...);
  }

  /// Fills the caller's temporary. For AMD, clang 21 gives a lambda a wrong address for a local
  /// variable that its function returns by value.
  template <class Field, class Place, class Read>
  SUMFACT_INLINE static const typename Field::Point& load(const Place& place, const Read& read,
                                                          typename Field::Point&& point) {
    Field::each_entry(
        [&](PointEntry entry, int c) { Field::member(point, entry, c) = read(entry); });
    place.to_physical(point);
    return point;
  }

  template <class Field, class Place, class Write>
  SUMFACT_INLINE static void store(const Place& place, const Write& write,
                                   typename Field::Point& point) {
    place.to_reference(point);
    Field::each_entry(
        [&](PointEntry entry, int c) { write(entry) = Field::member(point, entry, c); });
  }
};

}  // namespace sumfact::detail
