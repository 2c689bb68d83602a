// The physics of an operator is the user's function of one quadrature point. This file checks its
// types, and wraps it in the form in which every fused kernel calls it.
#pragma once

#include <type_traits>

#include <sumfact/detail/kernels/device.hpp>
#include <sumfact/fusion.hpp>

namespace sumfact::detail {

/// What the input or the output of the physics holds at a point.
struct Quantities {
  int components = 0;
  bool values = false;
  bool gradients = false;
};

/// The input and output of a physics as plain values, for code that is not a template on its types.
struct Signature {
  int dim;
  Quantities in;
  Quantities out;

  SUMFACT_INLINE constexpr int components() const { return larger(in.components, out.components); }
  SUMFACT_INLINE constexpr bool gradients() const { return in.gradients || out.gradients; }
};

/// The members that every PointTraits has.
template <class ScalarType, int Dim, int Components, bool HasValues, bool HasGradients>
struct PointTraitsOf {
  using Scalar = ScalarType;

  static constexpr int dim = Dim;
  static constexpr int components = Components;
  static constexpr bool values = HasValues;
  static constexpr bool gradients = HasGradients;
};

/// Describes Values, Gradients or ValuesAndGradients. Any other type gets dimension 0, which
/// `check_physics` refuses.
template <class Point>
struct PointTraits : PointTraitsOf<void, 0, 0, false, false> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Values<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, true, false> {};

template <class Scalar, int Dim, int C>
struct PointTraits<Gradients<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, false, true> {};

template <class Scalar, int Dim, int C>
struct PointTraits<ValuesAndGradients<Scalar, Dim, C>> : PointTraitsOf<Scalar, Dim, C, true, true> {
};

/// Whether a type is AnySizes or a Sizes<P, Q>.
template <class Size>
inline constexpr bool is_size = std::is_same_v<Size, AnySizes>;

template <int P, int Q>
inline constexpr bool is_size<Sizes<P, Q>> = true;

/// Checks the types of an operator with static assertions, and returns whether they are right.
/// Callers instantiate nothing else unless they are, so that the user sees only these messages.
template <class Scalar, class In, class Out, class Function, class... Listed>
constexpr bool check_physics() {
  constexpr bool sized = (is_size<Listed> && ...);
  using From = PointTraits<In>;
  using To = PointTraits<Out>;
  constexpr bool points = From::dim >= 1 && From::dim <= 3 && From::dim == To::dim &&
                          std::is_same_v<typename From::Scalar, Scalar> &&
                          std::is_same_v<typename To::Scalar, Scalar>;
  constexpr bool callable = std::is_invocable_v<const Function&, int, int, const In&, Out&>;
  constexpr bool loses_out = std::is_invocable_v<const Function&, int, int, const In&, Out>;
  static_assert(points,
                "sumfact: In and Out must each be Values, Gradients or ValuesAndGradients, of the "
                "scalar type of the basis and of one dimension from 1 to 3");
  static_assert(callable,
                "sumfact: the physics must be callable, as const, with "
                "(int element, int point, const In& in, Out& out)");
  static_assert(!callable || !loses_out,
                "sumfact: the physics must take its last argument as Out&, or its result is lost");
  static_assert(sized, "sumfact: only Sizes<P, Q> can follow In and Out");
  return sized && points && callable && !loses_out;
}

/// A user's function, with what kernels need to know of its input and output.
template <class InType, class OutType, class Function>
struct Physics {
  using In = PointTraits<InType>;
  using Out = PointTraits<OutType>;
  using Scalar = typename In::Scalar;

  static constexpr int dim = In::dim;
  static constexpr int components = larger(In::components, Out::components);
  static constexpr Signature signature{dim,
                                       {In::components, In::values, In::gradients},
                                       {Out::components, Out::values, Out::gradients}};

  Function function;

  /// Calls the function at one point, and replaces its inputs with its outputs. The kernel says
  /// where those lie: `at(c, 0)` is a reference to the value of component c, and `at(c, 1 + d)` to
  /// its derivative along axis d.
  template <class At>
  SUMFACT_INLINE void operator()(int element, int point, const At& at) const {
    InType in;
    OutType out{};
    each_part<In>(in, [&](Scalar& part, int c, int k) { part = at(c, k); });
    function(element, point, static_cast<const InType&>(in), out);
    each_part<Out>(out, [&](const Scalar& part, int c, int k) { at(c, k) = part; });
  }

 private:
  /// Calls `visit(scalar, c, k)` on each scalar of `point`, with c and k as `at` takes them.
  template <class Traits, class Point, class Visit>
  SUMFACT_INLINE static void each_part(Point& point, const Visit& visit) {
    SUMFACT_UNROLL
    for (int c = 0; c < Traits::components; ++c) {
      if constexpr (Traits::values) {
        visit(point.value[c], c, 0);
      }
      if constexpr (Traits::gradients) {
        SUMFACT_UNROLL
        for (int d = 0; d < dim; ++d) {
          visit(point.grad[c][d], c, 1 + d);
        }
      }
    }
  }
};

}  // namespace sumfact::detail
