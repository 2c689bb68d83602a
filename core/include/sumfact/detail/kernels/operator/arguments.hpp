// The arguments of a physics that are not plain fields: linearized inputs, point data, integrals
// and maxima. Evaluators know only fields. This file stands between those and the user's function,
// which it gives its arguments in the order and the types that the user has listed.
//
// A linearized input is two fields: its direction, and then its state. An output that passes
// through no basis is called *direct*, and each of its entries is one *direct plane*.
#pragma once

#include <type_traits>
#include <utility>

#include <sumfact/detail/kernels/operator/point_types.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/dual.hpp>
#include <sumfact/tensor.hpp>

namespace sumfact::detail {

/// What point data, an integral or a maximum has at a point: a scalar, or a Tensor of them.
template <class T>
struct EntriesOf {
  using Scalar = T;
  static constexpr int count = 1;
};

template <class T, int... Extents>
struct EntriesOf<Tensor<T, Extents...>> {
  using Scalar = T;
  static constexpr int count = (Extents * ...);
};

/// The same type with Duals for its scalars.
template <class T>
struct OfDuals {
  using type = Dual<T>;
};

template <template <class, int...> class Point, class Scalar, int First, int... Rest>
struct OfDuals<Point<Scalar, First, Rest...>> {
  using type = Point<Dual<Scalar>, First, Rest...>;
};

template <class Point>
struct OfDuals<Sides<Point>> {
  using type = Sides<typename OfDuals<Point>::type>;
};

/// Calls `visit(scalars...)` for each scalar of some values of one shape, row by row. They are
/// scalars, Tensors, or the types of fields. GCC vectorizes no loop over points that holds another
/// loop or copies a whole matrix, so this does neither.
template <class Visit, class Value, class... Others>
SUMFACT_INLINE void each_scalar(const Visit& visit, Value& value, Others&... others) {
  using Traits = PointTraits<std::remove_const_t<Value>>;
  if constexpr (std::is_array_v<Value> || is_tensor<std::remove_const_t<Value>>) {
    constexpr std::size_t row_bytes = sizeof(std::remove_reference_t<decltype(value[0])>);
    each_index<sizeof(Value) / row_bytes>(
        [&](int i) { each_scalar(visit, value[i], others[i]...); });
  } else if constexpr (Traits::dim == 0) {
    visit(value, others...);
  } else if constexpr (Traits::has_sides) {
    each_scalar(visit, value.minus, others.minus...);
    each_scalar(visit, value.plus, others.plus...);
  } else {
    if constexpr (Traits::derivatives.has_value()) {
      each_scalar(visit, value.value, others.value...);
    }
    if constexpr (Traits::derivatives.has_gradient()) {
      if constexpr (!Traits::is_vector) {
        each_scalar(visit, value.grad, others.grad...);
      } else if constexpr (Traits::conformity == Conformity::curl) {
        each_scalar(visit, value.curl, others.curl...);
      } else {
        each_scalar(visit, value.div, others.div...);
      }
    }
  }
}

/// One input or output as the user has listed it. `T` is its type at a point, without Duals.
/// `PointsAreAdjacent` says of point data that the stride of their last index is known to be 1.
template <Flow F, ArgumentKind Kind, class T, bool PointsAreAdjacent = false>
struct Listing {
  using Type = T;

  static constexpr bool is_input = F == Flow::forward;
  static constexpr ArgumentKind kind = Kind;
  static constexpr bool points_are_adjacent = PointsAreAdjacent;
  static constexpr int fields = Kind == ArgumentKind::linearized ? 2 : is_field(Kind) ? 1 : 0;
  static constexpr bool is_read_data = is_input && Kind == ArgumentKind::point_data;
};

/// An operator that has only fields, none of them linearized. Its function takes them as they are.
struct FieldsAlone {
  static constexpr int direct_outputs = 0;
  static constexpr int direct_planes = 0;
};

/// `All` are the Listings of the inputs and then of the outputs.
template <class Scalar, class... All>
struct Arguments {
  static constexpr bool is_linearized = ((All::kind == ArgumentKind::linearized) || ...);

  /// A Jacobian must leave the state of a material as its residual has written it.
  template <class A>
  static constexpr bool is_direct =
      !A::is_input && A::fields == 0 && !(is_linearized && A::kind == ArgumentKind::point_data);

  template <class A>
  static constexpr int planes_of = is_direct<A> ? EntriesOf<typename A::Type>::count : 0;

  static constexpr int direct_outputs = ((is_direct<All> ? 1 : 0) + ...);
  static constexpr int direct_planes = (planes_of<All> + ...);
  static constexpr int read_arrays = ((All::is_read_data ? 1 : 0) + ...);

  /// The type in which the function has an argument.
  template <class A>
  using Value = typename std::conditional_t<
      A::kind == ArgumentKind::linearized || (is_linearized && !A::is_input),
      OfDuals<typename A::Type>, std::type_identity<typename A::Type>>::type;

  template <class A>
  using Passed = std::conditional_t<A::is_input, const Value<A>&, Value<A>&>;

  /// Gives `Use` the types of all arguments.
  template <template <class...> class Use, class... First>
  using WithTypes = Use<First..., Passed<All>...>;

  /// An argument with what the arguments before it take up.
  template <class A, int K>
  struct Placed : A {
    static constexpr int before(std::initializer_list<int> counts) {
      int sum = 0;
      for (int k = 0; k < K; ++k) {
        sum += counts.begin()[k];
      }
      return sum;
    }

    static constexpr int first_field = before({All::fields...});
    static constexpr int array = before({(All::is_read_data ? 1 : 0)...});
    static constexpr int output = before({(is_direct<All> ? 1 : 0)...});
    static constexpr int first_plane = before({planes_of<All>...});
    static constexpr int planes = planes_of<A>;
  };

  /// Calls `visit` with a Placed for each argument. Those that are not direct have no planes.
  template <class Visit>
  SUMFACT_INLINE static void each(const Visit& visit) {
    visit_each(visit, std::index_sequence_for<All...>{});
  }

  /// Calls the function at a point. `fields` are the inputs and then the outputs as an evaluator
  /// has them, and `direct(plane)` gives a reference to a direct plane.
  template <class MappedPoint, class Function, class Direct, class... Fields>
  SUMFACT_INLINE void call(const MappedPoint& mapped, const Function& function,
                           const Direct& direct, Fields&... fields) const {
    call_with(std::index_sequence_for<All...>{}, mapped, function, direct, Value<All>{}...,
              fields...);
  }

  PointField<const Scalar> arrays[larger(1, read_arrays)] = {};  ///< The point data that it reads.

 private:
  template <class Visit, std::size_t... K>
  SUMFACT_INLINE static void visit_each(const Visit& visit, std::index_sequence<K...> /*all*/) {
    (visit(Placed<All, K>{}), ...);
  }

  template <int N, class First, class... Rest>
  SUMFACT_INLINE static auto& nth([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
    if constexpr (N == 0) {
      return first;
    } else {
      return nth<N - 1>(rest...);
    }
  }

  template <std::size_t... K, class MappedPoint, class Function, class Direct, class... Fields>
  SUMFACT_INLINE void call_with(std::index_sequence<K...> /*all*/, const MappedPoint& mapped,
                                const Function& function, const Direct& direct,
                                Value<All>&&... values, Fields&... fields) const {
    (load<Placed<All, K>>(mapped, values, fields...), ...);
    mapped.call(function, static_cast<Passed<All>>(values)...);
    (store<Placed<All, K>>(mapped, direct, values, fields...), ...);
  }

  template <class A, class MappedPoint, class Given, class... Fields>
  SUMFACT_INLINE void load([[maybe_unused]] const MappedPoint& mapped,
                           [[maybe_unused]] Given& value,
                           [[maybe_unused]] Fields&... fields) const {
    if constexpr (A::is_read_data) {
      const PointField<const Scalar>& array = arrays[A::array];
      const Scalar* const first =
          array.data + mapped.row() * array.element +
          mapped.number() * (A::points_are_adjacent ? Index{1} : array.point);
      int entry = 0;
      each_scalar([&](auto& own) { own = first[entry++ * array.component]; }, value);
    } else if constexpr (A::kind == ArgumentKind::linearized) {
      each_scalar(
          [](auto& own, Scalar slope, Scalar state) {
            own = {state, slope};
          },
          value, nth<A::first_field>(fields...), nth<A::first_field + 1>(fields...));
    } else if constexpr (A::is_input) {
      each_scalar([](Scalar& own, Scalar given) { own = given; }, value,
                  nth<A::first_field>(fields...));
    }
  }

  template <class A, class MappedPoint, class Direct, class Given, class... Fields>
  SUMFACT_INLINE static void store([[maybe_unused]] const MappedPoint& mapped,
                                   [[maybe_unused]] const Direct& direct,
                                   [[maybe_unused]] const Given& value,
                                   [[maybe_unused]] Fields&... fields) {
    if constexpr (A::planes > 0) {
      const Scalar weight = A::kind == ArgumentKind::integral ? mapped.weight() : 1;
      int plane = A::first_plane;
      each_scalar([&](const auto& own) { direct(plane++) = weight * result_of(own); }, value);
    } else if constexpr (!A::is_input && A::fields > 0) {
      each_scalar([](const auto& own, Scalar& result) { result = result_of(own); }, value,
                  nth<A::first_field>(fields...));
    }
  }

  template <class Own>
  SUMFACT_INLINE static Scalar result_of(const Own& own) {
    if constexpr (is_linearized) {
      return static_cast<Scalar>(own.slope);
    } else {
      return static_cast<Scalar>(own);
    }
  }
};

}  // namespace sumfact::detail
