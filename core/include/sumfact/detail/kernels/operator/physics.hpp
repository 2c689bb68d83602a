// The physics of an operator is the user's function of one point. This file checks its types, and
// wraps it in the form in which every kernel calls it.
#pragma once

#include <type_traits>
#include <utility>

#include <sumfact/detail/kernels/operator/point_types.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// The FieldTraits of all inputs or all outputs.
template <class... Fields>
struct FieldList {
  static constexpr int count = sizeof...(Fields);
  static constexpr int subfields = (Fields::subfields + ... + 0);
  static constexpr int slots = (Fields::components + ... + 0);
  static constexpr int planes = ((Fields::components * Fields::parts) + ... + 0);
  static constexpr Derivatives derivatives = (Fields::derivatives | ... | Derivatives{});
  static constexpr bool vectors = (Fields::is_vector || ...);
  static constexpr bool plain_vectors =
      ((Fields::is_vector && !Fields::derivatives.has_gradient()) || ...);
  static constexpr FieldSet side{count, {Quantities{Fields::components, Fields::derivatives}...}};

  template <class Point>
  using With = FieldList<Fields..., FieldTraits<Point, count, slots, planes, subfields>>;

  /// Calls `visit` with a value of each type.
  template <class Visit>
  SUMFACT_INLINE static constexpr void each([[maybe_unused]] const Visit& visit) {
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

/// Which inputs and then outputs lie in H(div), with a bit for each. The type Vectors does not say.
struct Conformities {
  unsigned long long in_div = 0;

  SUMFACT_INLINE Conformity of(int field) const {
    return (in_div >> field & 1U) != 0 ? Conformity::div : Conformity::curl;
  }
};

/// A user's function, with what kernels need to know of it. `DomainType` is one of domain.hpp.
template <class DomainType, class In, class Out, class Function>
struct Physics;

template <class DomainType, class... Ins, class FirstOut, class... Outs, class Function>
struct Physics<DomainType, FieldList<Ins...>, FieldList<FirstOut, Outs...>, Function> {
  using Domain = DomainType;
  using In = FieldList<Ins...>;
  using Out = FieldList<FirstOut, Outs...>;
  using Scalar = typename FirstOut::Scalar;

  template <Flow flow>
  using Side = std::conditional_t<flow == Flow::forward, In, Out>;

  static constexpr int dim = FirstOut::dim;
  static constexpr int slots = larger(In::slots, Out::slots);
  static constexpr int planes = larger(In::planes, Out::planes);
  static constexpr Derivatives derivatives = In::derivatives | Out::derivatives;
  static constexpr Signature signature{dim, In::side, Out::side};

  static constexpr bool vectors = In::vectors || Out::vectors;

  Function function;
  Conformities conformities{};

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

  /// Calls the function at one point of the domain. The kernel says where the scalars lie:
  /// `read(entry)` gives an input, and `write(entry)` a reference to an output. All inputs are read
  /// before any output is written, so they may lie in the same place.
  template <class MappedPoint, class Read, class Write>
  SUMFACT_INLINE void operator()(const MappedPoint& mapped, const Read& read,
                                 const Write& write) const {
    call(mapped, read, write, typename FirstOut::Point{}, typename Outs::Point{}...);
  }

 private:
  template <class Field>
  using AccessTo = PointAccess<typename Field::Point, Field::first_slot, Field::first_plane>;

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

  template <class MappedPoint, class Read, class Write>
  SUMFACT_INLINE void call(const MappedPoint& mapped, [[maybe_unused]] const Read& read,
                           const Write& write, typename FirstOut::Point first,
                           typename Outs::Point... others) const {
    mapped.call(function, load<Ins>(mapped, read, typename Ins::Point{})..., first, others...);
    store<FirstOut>(mapped, write, first);
    (store<Outs>(mapped, write, others), ...);
  }

  /// Fills the caller's temporary. For AMD, clang 21 gives a lambda a wrong address for a local
  /// variable that its function returns by value.
  template <class Field, class MappedPoint, class Read>
  SUMFACT_INLINE const typename Field::Point& load(const MappedPoint& mapped, const Read& read,
                                                   typename Field::Point&& point) const {
    AccessTo<Field>::load(mapped, read, conformities.of(Field::number), point);
    return point;
  }

  template <class Field, class MappedPoint, class Write>
  SUMFACT_INLINE void store(const MappedPoint& mapped, const Write& write,
                            typename Field::Point& point) const {
    AccessTo<Field>::store(mapped, write, conformities.of(In::count + Field::number), point);
  }
};

}  // namespace sumfact::detail
