// What `make_operator` and `apply_operator` compile in a user's file: every kernel that might run
// the physics, and the choice among them.
#pragma once

#include <functional>
#include <tuple>

#include <sumfact/detail/basis/internals.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/operator/column_kernel.hpp>
#include <sumfact/detail/operator/simd_kernel.hpp>
#include <sumfact/detail/operator/team_kernel.hpp>
#include <sumfact/restriction.hpp>

namespace sumfact {

template <class Scalar, class Exec>
class Operator;

namespace detail {

/// Offers the fastest kernels first: SIMD packs on a host, columns on a GPU for each listed size,
/// and the team kernel for whatever is left. The HIP path has no operators.
template <class Exec, class Physics, class Access, class... Listed>
Choice<OperatorEngine<Exec, Physics, Access>> choose_operator_engine(
    const OperatorBasis<typename Physics::Scalar>& basis) {
  using Engine = OperatorEngine<Exec, Physics, Access>;
  const auto offer = [&basis](Engine (*make)(decltype(basis))) {
    return [&basis, make] { return make(basis); };
  };
  return basis.dispatcher().template choose<Engine>(
      [] { return Engine{}; }, offer(simd_engine<Exec, Physics, Access>),
      offer(column_engine<Exec, Physics, Access, Listed>)...,
      [] { return Engine{launch_operator_teams<Exec, Physics, Access>}; });
}

/// The Views that follow the physics, as arrays to prefetch. Throws std::invalid_argument.
template <class Exec, class... Views>
ElementData element_data_of([[maybe_unused]] const char* call, [[maybe_unused]] Index elements,
                            const Views&... views) {
  static_assert(sizeof...(Views) < ElementData::capacity,
                "sumfact: at most three Views can follow the physics");
  for (const Index rows : {elements, static_cast<Index>(views.extent(0))...}) {
    if (rows < elements) {
      refuse(call, "expected each View after the physics to have all ", elements, " elements, got ",
             rows);
    }
  }
  ElementData data;
  (data.add(array_of<typename Views::const_value_type, Exec>(views)), ...);
  return data;
}

/// An operator's engine with its physics, behind a type that the library can hold.
template <class Scalar, class Exec>
class CompiledOperator {
 public:
  template <class... Listed, class Physics, class... Views>
  void compile(const TensorBasis<Scalar, Exec>& basis, int elements, const Physics& physics,
               const Views&... reads) {
    const OperatorBasis<Scalar>& shared = TensorInternals<Scalar, Exec>::for_operators(basis);
    const auto choice =
        choose_operator_engine<Exec, Physics, IndexedAccess<Scalar>, Listed...>(shared);
    const auto engine = choice.engine;
    const ElementData data = element_data_of<Exec>("make_operator", elements, reads...);
    signature = Physics::signature;
    description = shared.describe(signature, choice.path, engine.kernel, engine.items);
    launch = [=, &shared, owners = std::tuple(basis, reads...)](
                 const Exec& exec, const IndexedAccess<Scalar>& access) {
      static_cast<void>(owners);  // `shared` and `data` point into these.
      if (elements > 0) {
        engine.launch(exec, {shared, elements, physics, access, data});
      }
    };
  }

  /// Joins it to a restriction. Throws std::invalid_argument.
  Operator<Scalar, Exec> finish(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                                const Restriction<Exec>& restriction) const;

  Signature signature{};
  Description description{};
  std::function<void(const Exec&, const IndexedAccess<Scalar>&)> launch{};
};

}  // namespace detail
}  // namespace sumfact
