// Matrix-free operators: gather, basis, your physics, transposed basis and scatter in one launch.
//
// `In` and `Out` are each Values, Gradients or ValuesAndGradients. The physics is called as
// `physics(int element, int point, const In& in, Out& out)`, once for each point, concurrently and
// in no order, with `out` at zero. It applies the quadrature weight itself.
//
// `Listed` are Sizes to compile a GPU's fastest kernel for. Any other basis runs too, more slowly.
// A host needs none.
//
// `reads` are up to three Views, of rank 4 or less, that the physics reads, with the element as
// their first index. They change no result, but are fetched ahead of their use if they are in
// LayoutRight.
//
// Operators have one path, which neither cross_check nor SUMFACT_VERIFY covers.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <sumfact/detail/operator/compiled.hpp>
#include <sumfact/evaluator.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// What `make_operator` returns. It is cheap to copy, and keeps its basis, its restriction and its
/// physics alive.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Operator {
 public:
  // With no move, no operator is ever left empty.
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  ~Operator() = default;

  /// x(unknown, comp) -> y(unknown, comp), in any layout. Each may drop `comp` if it has only one.
  /// Asynchronous on `exec`, and neither allocates nor fences. With Scatter::repeatable, applies of
  /// one operator and its copies must not overlap in time. A bad argument throws
  /// std::invalid_argument before anything is written.
  template <class X, class Y>
  void apply(const Exec& exec, const X& x, const Y& y, Update update = Update::overwrite) const {
    static_assert(is_vector<X> && is_vector<Y>,
                  "sumfact: x and y must be Views of rank 2, (unknown, comp), or rank 1");
    run(exec, detail::array_of<const Scalar, Exec>(x), detail::array_of<Scalar, Exec>(y), update);
  }

  /// Which kernel runs, and why.
  Description describe() const;

 private:
  friend class detail::CompiledOperator<Scalar, Exec>;

  explicit Operator(std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>> impl)
      : impl_(std::move(impl)) {}

  template <class View>
  static constexpr bool is_vector = detail::rank_of<View>() == 1 || detail::rank_of<View>() == 2;

  void run(const Exec& exec, const detail::Array<const Scalar>& x, const detail::Array<Scalar>& y,
           Update update) const;

  std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>> impl_;
};

/// An operator on the unknowns of a restriction. Allocates for Scatter::repeatable. Throws
/// std::invalid_argument unless the basis has the dimension of `In` and the restriction's nodes.
template <class In, class Out, class... Listed, class Scalar, class Exec, class Function,
          class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                                     const Restriction<Exec>& restriction, const Function& physics,
                                     const Views&... reads) {
  detail::CompiledOperator<Scalar, Exec> kernel;
  if constexpr (detail::check_physics<Scalar, In, Out, Function, Listed...>()) {
    kernel.template compile<Listed...>(basis, restriction.num_elements(),
                                       detail::Physics<In, Out, Function>{physics}, reads...);
  }
  return kernel.finish(exec, basis, restriction);
}

/// One apply with your own access to the unknowns: `gather(int element, int comp, int node)`
/// returns a value, and `scatter(int element, int comp, int node, Scalar value)` takes one. They
/// are called concurrently, once for each entry. Asynchronous, and throws as `make_operator` does.
template <class In, class Out, class... Listed, class Scalar, class Exec, class GatherFunction,
          class Function, class ScatterFunction, class... Views>
void apply_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                    std::int64_t num_elements, const GatherFunction& gather,
                    const Function& physics, const ScatterFunction& scatter,
                    const Views&... reads) {
  if constexpr (detail::check_physics<Scalar, In, Out, Function, Listed...>() &&
                detail::check_functors<Scalar, GatherFunction, ScatterFunction>()) {
    using Physics = detail::Physics<In, Out, Function>;
    using Access = detail::FunctorAccess<Scalar, GatherFunction, ScatterFunction>;
    const auto& shared = detail::TensorInternals<Scalar, Exec>::for_operators(basis);
    shared.check("apply_operator", detail::device_of(exec), Physics::signature, num_elements);
    const detail::ElementData data =
        detail::element_data_of<Exec>("apply_operator", num_elements, reads...);
    if (num_elements > 0) {
      detail::choose_operator_engine<Exec, Physics, Access, Listed...>(shared).engine.launch(
          exec, {shared, static_cast<int>(num_elements), Physics{physics}, Access{gather, scatter},
                 data});
    }
  }
}

}  // namespace sumfact
