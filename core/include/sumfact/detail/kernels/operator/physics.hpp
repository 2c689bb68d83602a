// The physics of an operator is the user's function of one point. This file checks its types, and
// wraps it in the form in which every kernel calls it.
#pragma once

#include <type_traits>
#include <utility>

#include <sumfact/detail/kernels/operator/arguments.hpp>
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

/// A compiler names this class in its message, and so shows the types of the right signature.
template <class Domain, class Function, class... Passed>
struct PhysicsMustTake {
  /// Says with static assertions what is wrong, and returns whether all is right.
  static constexpr bool check() {
    constexpr bool callable = Domain::template can_call<Function, Passed...>;
    Domain::template explain_signature<callable>();
    constexpr bool keeps_outputs = !callable || !loses_any(std::index_sequence_for<Passed...>{});
    static_assert(keeps_outputs,
                  "sumfact: the physics must take each output as Out&, or its result is lost");
    return callable && keeps_outputs;
  }

 private:
  /// Whether it takes a temporary for this output, and so takes it by value or as const.
  template <std::size_t Which, class Own, std::size_t... K>
  static constexpr bool loses() {
    if constexpr (std::is_const_v<std::remove_reference_t<Own>>) {
      return false;
    } else {
      return Domain::template can_call<
          Function, std::conditional_t<K == Which, std::remove_reference_t<Own>, Passed>...>;
    }
  }

  template <std::size_t... K>
  static constexpr bool loses_any(std::index_sequence<K...> /*all*/) {
    return (loses<K, Passed, K...>() || ...);
  }
};

template <class First, class... Rest>
struct FirstOf : First {};

/// A user's function, with what kernels need to know of it. `DomainType` is one of domain.hpp, and
/// `ArgumentsType` one of arguments.hpp.
template <class DomainType, class In, class Out, class Function, class ArgumentsType = FieldsAlone>
struct Physics;

template <class DomainType, class... Ins, class... Outs, class Function, class ArgumentsType>
struct Physics<DomainType, FieldList<Ins...>, FieldList<Outs...>, Function, ArgumentsType> {
  using Domain = DomainType;
  using In = FieldList<Ins...>;
  using Out = FieldList<Outs...>;
  using Arguments = ArgumentsType;

  /// What has the scalar type and the dimension. An operator on a geometry needs no field for that.
  using Model = FirstOf<Outs..., Ins..., PointTraits<typename Domain::Model>>;
  using Scalar = typename Model::Scalar;

  template <Flow flow>
  using Side = std::conditional_t<flow == Flow::forward, In, Out>;

  static constexpr int dim = Model::dim;
  static constexpr int slots = larger(In::slots, Out::slots);
  static constexpr int planes = larger(In::planes, Out::planes);
  static constexpr Derivatives derivatives = In::derivatives | Out::derivatives;
  static constexpr Signature signature{dim, In::side, Out::side, Arguments::direct_planes};

  static constexpr bool vectors = In::vectors || Out::vectors;

  Function function;
  Conformities conformities{};

  /// It is often empty. With [[no_unique_address]], nvcc 13 would lay a kernel's argument out in
  /// one way for the host and in another for the GPU.
  Arguments arguments{};

  /// Checks the types with static assertions, and returns whether they are right. Callers
  /// instantiate nothing else unless they are, so that the user sees only these messages.
  template <class Expected>
  static constexpr bool check() {
    constexpr bool alike = dim >= 1 && dim <= max_dim && (is_like<Ins, Expected> && ...) &&
                           (is_like<Outs, Expected> && ...);
    static_assert(alike,
                  "sumfact: inputs and outputs must each be Values, Gradients or "
                  "ValuesAndGradients, of the scalar type of the basis and of one dimension from 1 "
                  "to 3");
    if constexpr (has_fields_alone) {
      return PhysicsMustTake<Domain, Function, const typename Ins::Point&...,
                             typename Outs::Point&...>::check() &&
             alike;
    } else {
      constexpr bool is_right =
          Arguments::template WithTypes<PhysicsMustTake, Domain, Function>::check();
      static_assert(is_right || !Arguments::is_linearized,
                    "sumfact: a linearized input and all outputs hold Dual<Scalar>, so write the "
                    "physics as a template on that type");
      return is_right && alike;
    }
  }

  /// Calls the function at one point of the domain. The kernel says where the scalars lie:
  /// `read(entry)` gives an input, `write(entry)` a reference to an output, and `direct(plane)` one
  /// to a direct plane. All inputs are read before any output is written, so they may lie in the
  /// same place.
  template <class MappedPoint, class Read, class Write, class Direct>
  SUMFACT_INLINE void operator()(const MappedPoint& mapped, const Read& read, const Write& write,
                                 const Direct& direct) const {
    call(mapped, read, write, direct, typename Outs::Point{}...);
  }

  /// The same, where the direct planes follow those of the output fields.
  template <class MappedPoint, class Read, class Write>
  SUMFACT_INLINE void operator()(const MappedPoint& mapped, const Read& read,
                                 const Write& write) const {
    (*this)(mapped, read, write, [&](int plane) -> Scalar& {
      return write(PointEntry{0, 0, Out::planes + plane});
    });
  }

 private:
  static constexpr bool has_fields_alone = std::is_same_v<Arguments, FieldsAlone>;

  template <class Field>
  using AccessTo = PointAccess<typename Field::Point, Field::first_slot, Field::first_plane>;

  template <class Field, class Expected>
  static constexpr bool is_like =
      Field::dim == dim&& std::is_same_v<typename Field::Scalar, Expected>;

  template <class MappedPoint, class Read, class Write, class Direct>
  SUMFACT_INLINE void call(const MappedPoint& mapped, [[maybe_unused]] const Read& read,
                           [[maybe_unused]] const Write& write,
                           [[maybe_unused]] const Direct& direct,
                           typename Outs::Point... outputs) const {
    if constexpr (has_fields_alone) {
      mapped.call(function, load<Ins>(mapped, read, typename Ins::Point{})..., outputs...);
    } else {
      arguments.call(mapped, function, direct, load<Ins>(mapped, read, typename Ins::Point{})...,
                     outputs...);
    }
    (store<Outs>(mapped, write, outputs), ...);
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
