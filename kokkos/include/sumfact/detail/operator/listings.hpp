// Takes what a user has listed in `inputs` and `outputs` apart. The types go to a Physics, and the
// values to a Definition.
#pragma once

#include <tuple>

#include <sumfact/field.hpp>
#include <sumfact/integral.hpp>
#include <sumfact/point_data.hpp>

namespace sumfact::detail {

/// `Fields` are those that an evaluator has for it.
template <ArgumentKind Kind, class T, class... Fields>
struct ListedAs {
  using Type = T;
  using AllFields = std::tuple<Fields...>;

  static constexpr ArgumentKind kind = Kind;
  static constexpr bool is_layout_right = false;
};

/// Nothing up to ScalarOf may fail on any type, since nvcc also tries the explicit template
/// arguments of `make_operator<In, Out>` on the overload that returns it. `Listings::check` refuses
/// this one.
template <class Given>
struct KindOf : ListedAs<ArgumentKind::point_data, Given*> {};

template <class T, class... Listed>
struct KindOf<Field<T, Listed...>> : ListedAs<ArgumentKind::field, T, Field<T, Listed...>> {};

template <class T, class... Listed>
struct KindOf<Frozen<T, Listed...>> : ListedAs<ArgumentKind::frozen, T, Field<T, Listed...>> {};

template <class T, class... Listed>
struct KindOf<Linearized<T, Listed...>>
    : ListedAs<ArgumentKind::linearized, T, Field<T, Listed...>, Field<T, Listed...>> {};

template <ArgumentKind Kind, class T>
struct KindOf<Total<Kind, T>> : ListedAs<Kind, T> {};

template <class T, class View>
struct KindOf<PointData<T, View>> : ListedAs<ArgumentKind::point_data, T> {
  static constexpr bool is_layout_right =
      std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>;
};

template <class... Given>
using FieldsIn = decltype(std::tuple_cat(std::declval<typename KindOf<Given>::AllFields>()...));

/// The scalar type of the first of some fields.
template <class Fields>
struct ScalarOfFirst {
  using Type = double;
};

template <class First, class... Rest>
struct ScalarOfFirst<std::tuple<First, Rest...>> {
  using Type = typename First::Scalar;
};

template <class... Given>
using ScalarOf = typename ScalarOfFirst<FieldsIn<Given...>>::Type;

/// What a tuple of Fields is to the kernels of a domain.
template <class Domain, class Fields>
struct OnDomain;

template <class Domain, class... Fields>
struct OnDomain<Domain, std::tuple<Fields...>> {
  using List = FieldsOf<typename Domain::template Argument<typename Fields::Point>...>;

  static constexpr FieldSet one_side = FieldsOf<typename Fields::Point...>::side;
};

template <class Field>
struct SizesOfField;

template <class T, class... Listed>
struct SizesOfField<Field<T, Listed...>> {
  using List = SizeList<Listed...>;
};

template <class... Fields>
SizeLists<typename SizesOfField<Fields>::List...> size_lists_of(const std::tuple<Fields...>&);

/// The strides of point data, as (row, entry, point). The library checks the extents.
template <class Scalar>
PointField<const Scalar> point_array_of(const Array<const Scalar>& view, bool is_ragged) {
  const auto& [rank, extents, strides] = view.layout;
  return is_ragged
             ? PointField<const Scalar>{view.data, 0, strides[1], 0, strides[0]}
             : PointField<const Scalar>{view.data, strides[0], strides[1], 0, strides[rank - 1]};
}

template <class Domain, class Scalar, class In, class Out>
struct Listings;

template <class Domain, class Scalar, class... In, class... Out>
struct Listings<Domain, Scalar, Inputs<In...>, Outputs<Out...>> {
  template <Flow flow, class Given, class Kind = KindOf<Given>>
  using Own = Listing<flow, Kind::kind,
                      std::conditional_t<is_field(Kind::kind),
                                         typename Domain::template Argument<typename Kind::Type>,
                                         typename Kind::Type>,
                      Kind::is_layout_right && !Domain::at_arbitrary_points>;

  template <ArgumentKind kind, class... Given>
  static constexpr bool has = ((KindOf<Given>::kind == kind) || ...);

  static constexpr bool is_linearized = has<ArgumentKind::linearized, In...>;
  static constexpr bool has_fields_alone =
      !is_linearized && (is_field(KindOf<In>::kind) && ...) && (is_field(KindOf<Out>::kind) && ...);

  using All = std::conditional_t<
      has_fields_alone, FieldsAlone,
      Arguments<Scalar, Own<Flow::forward, In>..., Own<Flow::transposed, Out>...>>;
  using InFields = OnDomain<Domain, FieldsIn<In...>>;
  using OutFields = OnDomain<Domain, FieldsIn<Out...>>;
  using Sizes = decltype(size_lists_of(std::declval<FieldsIn<In..., Out...>>()));

  template <class Function>
  using With = Physics<Domain, typename InFields::List, typename OutFields::List, Function, All>;

  /// Says with static assertions what is wrong with the lists, and returns whether all is right.
  static constexpr bool check() {
    constexpr bool sides_fit = !has<ArgumentKind::linearized, Out...> &&
                               !has<ArgumentKind::integral, In...> &&
                               !has<ArgumentKind::maximum, In...>;
    static_assert(sides_fit,
                  "sumfact: only an input can be linearized, and only an output can be an integral "
                  "or a maximum");
    constexpr bool is_linear = !is_linearized || !has<ArgumentKind::field, In...>;
    static_assert(
        is_linear,
        "sumfact: beside a linearized input, each other field must be linearized or frozen");
    constexpr bool has_numbers = (holds_numbers<In> && ...) && (holds_numbers<Out> && ...);
    static_assert(has_numbers,
                  "sumfact: inputs and outputs are fields, or else point data, integrals and "
                  "maxima of float or double, or of a Tensor of those");
    constexpr bool are_few = std::tuple_size_v<FieldsIn<In...>> <= most_fields;
    static_assert(are_few,
                  "sumfact: an operator has at most 32 inputs, where a linearized one is two");
    constexpr bool has_model = !std::is_void_v<typename Domain::Model> ||
                               std::tuple_size_v < FieldsIn < In...,
                   Out... >>> 0;
    static_assert(has_model, "sumfact: an operator with no Geometry needs a field");
    return has_model && sides_fit && is_linear && has_numbers && are_few;
  }

  /// Appends all to the definition, which has its domain. It returns what the kernels need of them.
  template <class Exec>
  static All add(Definition<Scalar, Exec>& definition, const Inputs<In...>& in,
                 const Outputs<Out...>& out) {
    add_side<true>(definition, in.fields, std::index_sequence_for<In...>{});
    add_side<false>(definition, out.fields, std::index_sequence_for<Out...>{});
    definition.is_linearized = is_linearized;
    All made{};
    if constexpr (!has_fields_alone) {
      for (int k = 0; k < All::read_arrays; ++k) {
        made.arrays[k] = definition.point_arguments[k].array;
      }
    }
    return made;
  }

 private:
  template <class Given, class Kind = KindOf<Given>>
  static constexpr bool holds_numbers =
      is_field(Kind::kind) ||
      std::is_floating_point_v<typename EntriesOf<typename Kind::Type>::Scalar>;

  template <bool is_input, class Exec, class Tuple, std::size_t... K>
  static void add_side([[maybe_unused]] Definition<Scalar, Exec>& definition,
                       [[maybe_unused]] const Tuple& side, std::index_sequence<K...> /*all*/) {
    (add_one<is_input>(definition, K, std::get<K>(side)), ...);
  }

  template <bool is_input, class Exec, class Given>
  static void add_one(Definition<Scalar, Exec>& definition, int position, const Given& given) {
    using Kind = KindOf<Given>;
    if constexpr (Kind::kind == ArgumentKind::linearized) {
      add_one<is_input>(definition, position, given.direction);
      add_one<is_input>(definition, position, given.state);
    } else if constexpr (is_field(Kind::kind)) {
      using Plain = std::tuple_element_t<0, typename Kind::AllFields>;
      definition.fields.emplace_back(SharedState::of<Plain>(given)).position = position;
    } else {
      constexpr Flow flow = is_input ? Flow::forward : Flow::transposed;
      constexpr bool is_direct = All::template is_direct<Own<flow, Given>>;
      AnyPointArgument<Scalar> made{Kind::kind, is_input, position,
                                    EntriesOf<typename Kind::Type>::count, is_direct};
      if constexpr (Kind::kind == ArgumentKind::point_data) {
        const auto view =
            array_of<std::conditional_t<is_direct, Scalar, const Scalar>, Exec>(given.view);
        made.view = {view.data, view.layout};
        made.array =
            point_array_of(made.view, definition.points && !definition.points->cloud.padded());
        made.owner = std::make_shared<decltype(given.view)>(given.view);
      }
      definition.point_arguments.push_back(made);
    }
  }
};

}  // namespace sumfact::detail
