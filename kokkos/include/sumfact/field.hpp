// The fields of an operator. A field joins a basis and a restriction, and says by its type what the
// physics gets or gives at a point. See docs/operators.md.
#pragma once

#include <memory>
#include <tuple>
#include <type_traits>
#include <typeinfo>

#include <sumfact/dense_basis.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/definition.hpp>
#include <sumfact/detail/shared_state.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor_basis.hpp>
#include <sumfact/vector_basis.hpp>

namespace sumfact {

/// What `field` returns. It is cheap to copy, and keeps its basis and its restriction alive.
template <class T, class... Listed>
class Field {
  static_assert(
      detail::PointTraits<T>::dim >= 1 && detail::PointTraits<T>::components >= 1 &&
          !detail::PointTraits<T>::has_sides,
      "sumfact: a field must hold Values, Gradients or ValuesAndGradients, or on a VectorBasis "
      "Vectors, VectorsAndCurls or VectorsAndDivergences");

 public:
  using Point = T;  ///< What the physics has of it at a point.
  using Scalar = typename detail::PointTraits<T>::Scalar;  ///< Double or float.

  ///@{
  /// Moving copies, so that no field is ever left empty.
  Field(const Field&) = default;
  Field& operator=(const Field&) = default;
  ~Field() = default;
  ///@}

 private:
  friend struct detail::SharedState;

  explicit Field(const detail::AnyField<Scalar>& impl) : impl_(impl) {}

  detail::AnyField<Scalar> impl_;
};

namespace detail {

template <class Basis>
inline constexpr bool is_dense_basis = false;

template <class Scalar, class Exec>
inline constexpr bool is_dense_basis<DenseBasis<Scalar, Exec>> = true;

/// Sizes count the nodes and points of an axis, which a dense basis does not have.
template <class Basis, class T, class... Listed>
using FieldOn = std::conditional_t<is_dense_basis<Basis>, Field<T>, Field<T, Listed...>>;

/// What `frozen` returns. Only its type tells it from an ordinary field beside a linearized one.
template <class T, class... Listed>
struct Frozen : Field<T, Listed...> {};

template <class T, class... Listed>
struct Linearized {
  Field<T, Listed...> direction;
  Field<T, Listed...> state;
};

}  // namespace detail

/// Makes a field whose type at a point is `T`: Values, Gradients or ValuesAndGradients. `basis` is
/// a TensorBasis or a DenseBasis with the scalar type of `T`.
///
/// `Listed` are any number of Sizes and SizeRanges. A GPU runs an operator on tensor bases twice
/// as fast if every field lists the sizes of its basis. A host needs none. A dense basis ignores
/// them, and gives a `Field<T>`.
///
/// It launches nothing and throws nothing. `make_operator` checks that the two belong together.
template <class T, class... Listed, class Basis, class Exec>
detail::FieldOn<Basis, T, Listed...> field(const Basis& basis,
                                           const Restriction<Exec>& restriction) {
  using Result = detail::FieldOn<Basis, T, Listed...>;
  using Scalar = typename Result::Scalar;
  constexpr bool is_basis = std::is_base_of_v<BasisVerbs<Scalar, Exec>, Basis>;
  static_assert(!detail::PointTraits<T>::is_vector,
                "sumfact: a field of vectors needs a VectorBasis with its scalar type, and the "
                "execution space of the restriction");
  static_assert(is_basis || detail::PointTraits<T>::is_vector,
                "sumfact: the basis of a field must be a TensorBasis or a DenseBasis, with the "
                "scalar type of the field and the execution space of the restriction");
  detail::AnyField<Scalar> impl{&typeid(Exec), nullptr, detail::SharedState::of(restriction)};
  if constexpr (is_basis) {
    impl.basis = detail::SharedState::of<BasisVerbs<Scalar, Exec>>(basis);
  }
  return detail::SharedState::wrap<Result>(impl);
}

/// Makes a field on a VectorBasis, whose type at a point is Vectors, VectorsAndCurls or
/// VectorsAndDivergences. Its vectors have one component. Throws std::invalid_argument if `T` has
/// the derivative of the other conformity.
template <class T, class... Listed, class Exec>
Field<T, Listed...> field(const VectorBasis<typename detail::PointTraits<T>::Scalar, Exec>& basis,
                          const Restriction<Exec>& restriction) {
  using Traits = detail::PointTraits<T>;
  static_assert(Traits::is_vector,
                "sumfact: a field on a VectorBasis must hold Vectors, VectorsAndCurls or "
                "VectorsAndDivergences");
  if constexpr (Traits::is_vector && Traits::derivatives.has_gradient()) {
    if (basis.conformity() != Traits::conformity) {
      const bool is_curl = basis.conformity() == Conformity::curl;
      detail::refuse("field", "expected Vectors or ",
                     is_curl ? "VectorsAndCurls on a basis of H(curl)"
                             : "VectorsAndDivergences on a basis of H(div)");
    }
  }
  detail::AnyField<typename Traits::Scalar> impl{&typeid(Exec), detail::SharedState::of(basis),
                                                 detail::SharedState::of(restriction)};
  impl.is_in_div = basis.conformity() == Conformity::div;
  return detail::SharedState::wrap<Field<T, Listed...>>(impl);
}

/// Binds an input to the View `state(unknown, comp)`, which then has no place among the arguments
/// of `apply`. The operator shares the View, so it sees what you later write there. The physics may
/// be nonlinear in a frozen input, as the Jacobian of Newton's method is in the current solution.
/// A state is read at constrained entries too, where its Dirichlet data are. Signs apply to it.
template <class T, class... Listed, class State>
detail::Frozen<T, Listed...> frozen(const Field<T, Listed...>& input, const State& state) {
  static_assert(detail::is_vector<State>,
                "sumfact: the state must be a View of rank 2, (unknown, comp), or rank 1");
  using Scalar = typename Field<T, Listed...>::Scalar;
  using Memory = typename State::memory_space;
  detail::AnyField<Scalar> impl = detail::SharedState::of(input);
  impl.state = detail::array_of<const Scalar, typename Memory::execution_space>(state);
  impl.state_owner = std::make_shared<State>(state);
  impl.host_reaches_state =
      Kokkos::SpaceAccessibility<Kokkos::DefaultHostExecutionSpace, Memory>::accessible;
  impl.device_reaches_state =
      Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Memory>::accessible;
  return {detail::SharedState::wrap<Field<T, Listed...>>(impl)};
}

/// Makes the operator the Jacobian of its physics at `state`, which is as in `frozen`. The input
/// keeps its place in `apply`, where it takes a direction. The physics gets Duals for it and for
/// all outputs, and the operator returns their slopes. See docs/physics.md.
///
/// Any other input must be linearized, frozen or point data. Point data among the outputs are not
/// written, and `make_operator` refuses a maximum.
template <class T, class... Listed, class State>
detail::Linearized<T, Listed...> linearized(const Field<T, Listed...>& input, const State& state) {
  auto direction = detail::SharedState::of(input);
  direction.state = {};
  direction.state_owner = nullptr;
  return {detail::SharedState::wrap<Field<T, Listed...>>(direction), frozen(input, state)};
}

/// What `inputs` returns.
template <class... Fields>
struct Inputs {
  std::tuple<Fields...> fields;  ///< In the order of the arguments.
};

/// What `outputs` returns.
template <class... Fields>
struct Outputs {
  std::tuple<Fields...> fields;  ///< In the order of the arguments.
};

/// The fields and the point data that an operator reads, in the order of the arguments of its
/// physics. There may be none, as in a load vector, and up to 32. Each direction of a vector field
/// counts, and on interior faces each side. A linearized input counts twice.
template <class... Fields>
Inputs<Fields...> inputs(const Fields&... fields) {
  static_assert(sizeof...(Fields) <= detail::most_fields,
                "sumfact: an operator has at most 32 inputs");
  return {{fields...}};
}

/// The fields, point data, integrals and maxima that an operator writes. There are from 1 to 32,
/// counted as `inputs` are.
template <class... Fields>
Outputs<Fields...> outputs(const Fields&... fields) {
  static_assert(sizeof...(Fields) >= 1 && sizeof...(Fields) <= detail::most_fields,
                "sumfact: an operator has from 1 to 32 outputs");
  return {{fields...}};
}

namespace detail {
// An unqualified call finds these by a field among its arguments, and with this by any other too.
using sumfact::inputs, sumfact::outputs;  // NOLINT(misc-unused-using-decls)
}  // namespace detail

}  // namespace sumfact
